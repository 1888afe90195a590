package io.roundhouse;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import io.roundhouse.internal.call.Members;
import io.roundhouse.internal.config.HostName;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.config.SettingsException;
import io.roundhouse.internal.config.SettingsReader;
import io.roundhouse.internal.job.Job;
import io.roundhouse.internal.job.Libraries;
import io.roundhouse.internal.job.Residence;
import io.roundhouse.internal.job.Startup;
import io.roundhouse.internal.request.Failure;
import io.roundhouse.internal.schedules.planner.Planner;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.meeting.Bootstrap;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/**
 * This process's part in a job. A program started by plain {@code java} is a job of one rank.
 *
 * {@snippet :
 * try (Roundhouse job = Roundhouse.start()) {
 *   Request<Void> summed = job.world().allreduce(Buffer.of(gradient), Reduction.SUM);
 *   computeNextLayer();
 *   summed.join();
 * }
 * }
 */
public final class Roundhouse implements AutoCloseable {
  private final Job job;
  private final Communicator world;

  private Roundhouse(Job job, Planner planner) {
    this.job = job;
    world = new Communicator(Members.world(job, planner), null);
  }

  /**
   * Joins the job with the settings of {@link ConfigFactory#load()}: system properties, then {@code
   * application.conf}, then the defaults.
   *
   * @see #start(Config)
   */
  public static Roundhouse start() {
    try {
      return start(ConfigFactory.load());
    } catch (ConfigException e) {
      throw new ConfigurationException("The settings cannot be read: " + e.getMessage(), e);
    }
  }

  /**
   * Joins the job, and returns once every rank has. Settings that {@code config} lacks take their
   * defaults.
   *
   * @throws ConfigurationException if the settings are wrong, or cannot be met on this host
   * @throws RoundhouseException if a device cannot be opened, or the other ranks do not come
   */
  public static Roundhouse start(Config config) {
    return join(
        config,
        settings ->
            Startup.BOOTSTRAP.isBound()
                ? Startup.BOOTSTRAP.get()
                : Residence.ofCaller().bootstrap(settings));
  }

  /**
   * Joins the job that {@code rendezvous} describes, whatever the environment says.
   *
   * @see #start(Config)
   */
  public static Roundhouse start(Config config, Rendezvous rendezvous) {
    Objects.requireNonNull(rendezvous, "rendezvous must not be null");
    return join(config, _ -> rendezvous.open());
  }

  private static Roundhouse join(Config config, Function<Settings, Bootstrap> bootstraps) {
    Libraries.requireSupported();
    try {
      Settings settings =
          SettingsReader.read(Objects.requireNonNull(config, "config must not be null"));
      Planner planner = new Planner(settings.collectives(), settings.profile());
      Bootstrap bootstrap = bootstraps.apply(settings);
      Job job = Startup.start(settings, bootstrap);
      bootstrap.onJobStarted();
      Residence.ofCaller().onStarted(job);
      return new Roundhouse(job, planner);
    } catch (SettingsException e) {
      throw new ConfigurationException(String.valueOf(e.getMessage()), e);
    } catch (TransportException e) {
      throw new RoundhouseException("Roundhouse cannot start: " + e.getMessage(), e);
    }
  }

  /** Returns the communicator of all ranks. */
  public Communicator world() {
    return world;
  }

  /** Returns the name of this rank's host. On Linux it asks no name server. */
  public static String hostName() {
    return HostName.read();
  }

  /**
   * Returns the rails on which this rank reaches the others. A job of one rank has none. If the job
   * has fallen back to another transport, such as TCP for RDMA, its rails are listed once they have
   * carried data.
   */
  public List<Rail> rails() {
    return job.usedRails((rail, counters) -> new Rail(rail.transport(), rail.name(), counters));
  }

  /**
   * Allocates a buffer outside the heap, which may be longer than any array, and registers it with
   * the rails. That is slow, so keep such buffers and reuse them.
   *
   * @throws RoundhouseException if there is not enough memory
   */
  public RegisteredBuffer allocate(ElementType type, long count) {
    job.requireOpen();
    return RegisteredBuffer.allocate(
        job.allocator(), Objects.requireNonNull(type, "type must not be null"), count);
  }

  /**
   * Ends the whole job: within about a second, every rank's process exits with this code. It does
   * not return. A callback on the event loop, which cannot wait for the exit, gets a {@link
   * RoundhouseException} instead.
   */
  @SuppressWarnings("DoNotCallSuggester") // The process exits before anything is thrown.
  public void abort(int exitCode) {
    throw Failure.exception(job.abort(exitCode), "the job");
  }

  /**
   * Ends the whole job because this rank cannot go on, but ends no process. Within about a second,
   * every rank's pending and later operations fail with a {@link RoundhouseException} that names
   * this rank and the cause. Use it where the processes belong to a framework, such as Spark. Each
   * rank must still call {@link #close()}. If the job has ended already, it does nothing.
   */
  public void fail(Throwable cause) {
    job.abort(Objects.requireNonNull(cause, "cause must not be null"));
  }

  /**
   * Leaves the job. It first waits for pending collectives, then fails the receives that no message
   * has matched, and then waits for pending sends. A large send ends when its receiver takes it,
   * closes or dies.
   *
   * <p>The waiting is limited by {@code roundhouse.timeouts.close}. Collectives that are pending
   * after that time fail. Sends go on in the background from copies of their data, and keep the
   * process alive, unless the calling thread ends with an exception. On an interrupted thread, this
   * method fails everything that is pending instead of waiting.
   *
   * <p>Afterwards every operation throws {@link IllegalStateException}. Closing again does nothing.
   */
  @Override
  public void close() {
    job.close();
  }
}
