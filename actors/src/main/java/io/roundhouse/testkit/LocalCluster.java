package io.roundhouse.testkit;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.roundhouse.Communicator;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job whose ranks are threads of this JVM, on the real actors. They use the in-process transport,
 * which needs only Java, unless {@code roundhouse.transports} is set. Each {@link #run} or {@link
 * #call} starts the ranks afresh and closes them. A cluster is immutable.
 *
 * {@snippet :
 * List<Integer> sums =
 *     LocalCluster.of(4).call(world -> world.allreduce(world.rank(), Reduction.SUM).join());
 * }
 *
 * <p>The first rank to throw stops the others. A failed assertion or a checked exception is thrown
 * from here as the cause of an {@link AssertionError} that names the rank and has its stack. Any
 * other exception is thrown as it is, with a suppressed one that names the rank.
 *
 * <p>Runs share no ports, settings or reports, so any number may go on at once.
 */
public final class LocalCluster {
  private static final int MOST_RANKS = 1024;

  /** One rank's program. */
  @FunctionalInterface
  public interface Program {
    /** Runs on each rank. */
    void run(Communicator world) throws Exception;
  }

  /**
   * One rank's program, with a result.
   *
   * @param <T> the result's type
   */
  @FunctionalInterface
  public interface Computation<T extends @Nullable Object> {
    /** Runs on each rank. */
    T call(Communicator world) throws Exception;
  }

  private final int ranks;
  private final Config config;
  private final Duration timeout;

  private LocalCluster(int ranks, Config config, Duration timeout) {
    this.ranks = ranks;
    this.config = config;
    this.timeout = timeout;
  }

  /** Returns a cluster of 1 to 1,024 ranks, with a timeout of 60 seconds. */
  public static LocalCluster of(int ranks) {
    if (ranks < 1 || ranks > MOST_RANKS) {
      throw new IllegalArgumentException(
          "A local cluster has 1 to " + MOST_RANKS + " ranks, not " + ranks);
    }
    return new LocalCluster(ranks, ConfigFactory.empty(), Duration.ofSeconds(60));
  }

  /** Returns a cluster in which these settings override earlier ones and the application's. */
  public LocalCluster withConfig(Config overrides) {
    return new LocalCluster(ranks, overrides.withFallback(config), timeout);
  }

  /**
   * Returns a cluster that fails with an {@link AssertionError} if a run takes longer. Its message
   * says what the ranks wait for, and its suppressed exceptions have their stacks.
   */
  public LocalCluster withTimeout(Duration limit) {
    if (!limit.isPositive()) {
      throw new IllegalArgumentException("The timeout must be positive, not " + limit);
    }
    return new LocalCluster(ranks, config, limit);
  }

  /**
   * Ends the calling rank as if its process were killed. The others go on, and see it as failed.
   * Any thread that the rank's program has started may call it. It throws an {@link Error} to leave
   * that thread's code, and nothing that the rank throws or returns afterwards counts.
   *
   * @throws IllegalStateException if the thread belongs to no rank of a local cluster
   */
  public static void crash() {
    LocalRank.ofCaller().crash();
  }

  /**
   * Runs the computation on every rank, and returns in rank order the results of those that have
   * not crashed.
   */
  public <T extends @Nullable Object> List<T> call(Computation<T> computation) {
    return new LocalRun<T>(ranks, config.withFallback(ConfigFactory.load()), computation)
        .await(timeout);
  }

  /** Runs the program on every rank. */
  public void run(Program program) {
    call(
        world -> {
          program.run(world);
          return world.rank();
        });
  }
}
