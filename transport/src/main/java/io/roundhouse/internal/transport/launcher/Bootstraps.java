package io.roundhouse.internal.transport.launcher;

import static io.roundhouse.internal.transport.meeting.Variables.RANK;
import static io.roundhouse.internal.transport.meeting.Variables.SECRET;
import static io.roundhouse.internal.transport.meeting.Variables.SECRET_FILE;
import static io.roundhouse.internal.transport.meeting.Variables.SECRET_ON_STANDARD_INPUT;
import static io.roundhouse.internal.transport.meeting.Variables.SIZE;

import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.meeting.Bootstrap;
import io.roundhouse.internal.transport.meeting.Gathering;
import io.roundhouse.internal.transport.meeting.HostAndPort;
import io.roundhouse.internal.transport.meeting.InProcessBootstrap;
import io.roundhouse.internal.transport.meeting.RendezvousClient;
import io.roundhouse.internal.transport.meeting.RendezvousDialler;
import io.roundhouse.internal.transport.meeting.RendezvousServer;
import io.roundhouse.internal.transport.meeting.Ticket;
import io.roundhouse.internal.transport.meeting.Variables;
import io.roundhouse.internal.transport.os.InheritedSocket;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Chooses how a rank joins its job. */
public final class Bootstraps {

  static final String IF_NO_RANK =
      "if this process is no rank, set %s=0 and %s=1".formatted(RANK, SIZE);

  private static final AtomicBoolean PMI_USED = new AtomicBoolean();

  /** Those of PMIx, Cray's PALS and ALPS, MVAPICH, and Flux. */
  private static final List<String> OTHER_RANK_VARIABLES =
      List.of("PMIX_RANK", "PALS_RANKID", "ALPS_APP_PE", "MV2_COMM_WORLD_RANK", "FLUX_TASK_RANK");

  private Bootstraps() {}

  /**
   * Joins the job that the variables describe, or makes a job of one rank if they describe none.
   *
   * @throws TransportException if a variable is malformed, or the ranks have no way to meet
   */
  public static Bootstrap fromEnvironment(Map<String, String> env, Settings settings) {
    Variables own = ownOf(env);
    if (KnownLauncher.of(own).isPresent()) {
      Ancestry.markThisProcess();
    }
    return fromEnvironment(own, settings, JobSecret::fromStandardInput);
  }

  /** A rank's child process has its variables, but is no rank. */
  static Variables ownOf(Map<String, String> environment) {
    Variables env = new Variables(environment);
    Variables ofRank = KnownLauncher.of(env).flatMap(_ -> Ancestry.ofEnclosingRank()).orElse(null);
    if (ofRank == null) {
      return env;
    }
    Variables own = KnownLauncher.notInherited(env, ofRank);
    for (String variable : OTHER_RANK_VARIABLES) {
      own = own.withoutIfAsIn(ofRank, List.of(variable));
    }
    return own;
  }

  public static Bootstrap fromEnvironment(
      Variables env, Settings settings, Supplier<JobSecret> standardInput) {
    Optional<KnownLauncher> found = KnownLauncher.of(env);
    if (found.isEmpty()) {
      requireNoHalfJob(env);
      requireNoUnknownLauncher(env);
      return alone();
    }
    KnownLauncher launcher = found.get();
    int size = launcher.size(env);
    int rank = launcher.rank(env);
    return size == 1 ? alone() : meet(env, rank, size, settings, standardInput, _ -> {});
  }

  /** For a process of a known launcher's. The rank and size need not be those that it gave. */
  static Bootstrap meet(
      Variables env,
      int rank,
      int size,
      Settings settings,
      Supplier<JobSecret> standardInput,
      Consumer<Ticket> onPmiTicket) {
    KnownLauncher launcher = KnownLauncher.of(env).orElseThrow();
    if (env.has(SECRET)) {
      return atLaunchersServer(env, rank, size, standardInput);
    }
    if (env.has(Variables.RENDEZVOUS)) {
      return atRankZero(env, rank, size, launcher);
    }
    if (meetsThroughPmi(env)) {
      return throughPmi(env, rank, size, settings, onPmiTicket);
    }
    throw new TransportException(
        "%s is %d, but the ranks have no way to meet: set %s to host:port, with rank 0's host and a free port%s (%s)"
            .formatted(
                launcher.sizeVariable,
                launcher.size(env),
                Variables.RENDEZVOUS,
                launcher == KnownLauncher.SLURM ? ", or use srun --mpi=pmi2" : "",
                IF_NO_RANK));
  }

  static boolean meetsThroughPmi(Variables env) {
    return !env.has(SECRET)
        && !env.has(Variables.RENDEZVOUS)
        && env.has("PMI_FD")
        && KnownLauncher.of(env).orElseThrow() == KnownLauncher.PMI;
  }

  /** Whether a launcher started this process as one rank. A batch script or shell is not one. */
  public static boolean isUnderLauncher(Map<String, String> env) {
    Variables own = ownOf(env);
    // A pod of an Indexed Job may be a job of its own.
    return KnownLauncher.of(own)
        .filter(
            it -> it != KnownLauncher.KUBERNETES || own.has(SIZE) || own.has(Variables.RENDEZVOUS))
        .isPresent();
  }

  /**
   * A rank of a job whose rank 0 runs the rendezvous server.
   *
   * @param addresses where the others look for rank 0, which listens on the first one's port
   */
  public static Bootstrap atRankZero(
      int rank, int size, List<HostAndPort> addresses, JobSecret secret) {
    if (size == 1) {
      return alone();
    }
    if (rank > 0) {
      return new RendezvousClient(rank, size, secret, addresses, RendezvousDialler.Host.RANK_ZERO);
    }
    try {
      return RendezvousServer.at(addresses, size, secret).joinHere();
    } catch (TransportException taken) {
      stopTwin(size, addresses, secret);
      throw taken;
    }
  }

  /**
   * If a job with the same secret is meeting at the address, this job's other ranks go there too. A
   * second rank 0 makes that meeting fail.
   */
  private static void stopTwin(int size, List<HostAndPort> addresses, JobSecret secret) {
    try (Bootstrap second =
        new RendezvousClient(0, size, secret, addresses, RendezvousDialler.Host.LAUNCHER)) {
      var _ = second.allgather(new byte[0], Duration.ofSeconds(1));
    } catch (TransportException expected) {
      // The port is the cause to report.
    }
  }

  private static Bootstrap atRankZero(Variables env, int rank, int size, KnownLauncher launcher) {
    boolean oneHost = launcher.provesOneHost(env, launcher.size(env));
    List<HostAndPort> addresses =
        HostAndPort.parseAll(Variables.RENDEZVOUS, env.text(Variables.RENDEZVOUS));
    boolean loopback = HostAndPort.sharedLoopback(addresses).isPresent();
    if (oneHost && !loopback) {
      String host = InetAddress.getLoopbackAddress().getHostAddress();
      addresses = List.of(new HostAndPort(host, addresses.getFirst().port()));
    }
    JobSecret secret = SecretFile.find(env, oneHost || loopback);
    String job = launcher.jobName(env);
    return job.isEmpty()
        ? new SameProgram(atRankZero(rank, size, addresses, secret), SameProgram.ofThisProcess())
        : atRankZero(rank, size, addresses, secret.forJob(job));
  }

  /** The ranks of a job that lives in this JVM. */
  public static List<Bootstrap> inProcess(int size) {
    Gathering gathering = new Gathering(size, List.of());
    JobSecret secret = JobSecret.generate();
    List<Bootstrap> ranks = new ArrayList<>();
    for (int rank = 0; rank < size; rank++) {
      ranks.add(new InProcessBootstrap(rank, secret, gathering));
    }
    return List.copyOf(ranks);
  }

  static Bootstrap alone() {
    return inProcess(1).getFirst();
  }

  /** Under a launcher that is not known here, each process would else be a job of its own. */
  private static void requireNoHalfJob(Variables env) {
    for (String variable : List.of(SIZE, Variables.RENDEZVOUS, SECRET)) {
      if (env.has(variable)) {
        throw new TransportException(
            "%s is set, but the environment lacks %s or a launcher's rank (unset it for a job of one rank)"
                .formatted(variable, RANK));
      }
    }
  }

  /** These launchers do not tell a rank the job's size, or how to reach the others. */
  private static void requireNoUnknownLauncher(Variables env) {
    for (String variable : OTHER_RANK_VARIABLES) {
      if (env.has(variable)) {
        throw new TransportException(
            "%1$s is set, so a launcher that Roundhouse does not know has started this process. Set %2$s=$%1$s, %3$s to the number of ranks, and %4$s to host:port, with rank 0's host and a free port (for a job of one rank, set %2$s=0 and %3$s=1)"
                .formatted(variable, RANK, SIZE, Variables.RENDEZVOUS));
      }
    }
  }

  /** How many ranks the launcher that started this one says are on its host, if it says. */
  public static OptionalInt ranksOnHost(Map<String, String> environment) {
    Variables env = new Variables(environment);
    return IntStream.concat(
            Stream.of("OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS", "LOCAL_WORLD_SIZE")
                .filter(env::has)
                .mapToInt(name -> env.number(name, 1, Bootstrap.MAX_RANKS)),
            slurmTasksHere(env))
        .findFirst();
  }

  /** Slurm writes "4(x2),3" for two nodes with four tasks and one with three. */
  private static IntStream slurmTasksHere(Variables env) {
    return Pattern.compile("([1-9]\\d{0,6})(?:\\(x(\\d{1,7})\\))?")
        .matcher(env.text("SLURM_STEP_TASKS_PER_NODE"))
        .results()
        .flatMap(
            run ->
                Collections.nCopies(
                    Integer.parseInt(Objects.requireNonNullElse(run.group(2), "1")), run.group(1))
                    .stream())
        .skip(env.has("SLURM_NODEID") ? env.number("SLURM_NODEID", 0, Bootstrap.MAX_RANKS) : 0)
        .mapToInt(Integer::parseInt);
  }

  private static Bootstrap atLaunchersServer(
      Variables env, int rank, int size, Supplier<JobSecret> standardInput) {
    if (!env.text(SECRET).equals(SECRET_ON_STANDARD_INPUT)) {
      // The value is not shown, since it may be the secret itself.
      throw new TransportException(
          "%s must be left to roundhouse run: put the secret in a file, and name that in %s"
              .formatted(SECRET, SECRET_FILE));
    }
    List<HostAndPort> server =
        HostAndPort.parseAll(Variables.RENDEZVOUS, env.text(Variables.RENDEZVOUS));
    return new RendezvousClient(
        rank, size, standardInput.get(), server, RendezvousDialler.Host.LAUNCHER);
  }

  private static Bootstrap throughPmi(
      Variables env, int rank, int size, Settings settings, Consumer<Ticket> onTicket) {
    InheritedSocket launcher = new InheritedSocket(env.number("PMI_FD", 0, 999_999_999));
    if (PMI_USED.getAndSet(true)) {
      throw new TransportException(
          "a process can start through PMI only once (to start again, set "
              + Variables.RENDEZVOUS
              + ")");
    }
    return PmiBootstrap.join(
        rank,
        launcher,
        settings.timeouts().start(),
        () ->
            KnownLauncher.PMI.provesOneHost(env, KnownLauncher.PMI.size(env))
                ? RendezvousServer.onLoopback(size, JobSecret.generate())
                : RendezvousServer.onAllInterfaces(size, JobSecret.generate(), settings.rails()),
        onTicket);
  }
}
