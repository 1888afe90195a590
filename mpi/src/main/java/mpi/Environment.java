package mpi;

import io.roundhouse.Buffer;
import io.roundhouse.CollectiveMismatchException;
import io.roundhouse.CollectivePlan;
import io.roundhouse.Communicator;
import io.roundhouse.CustomCollective;
import io.roundhouse.RankFailedException;
import io.roundhouse.RevokedException;
import io.roundhouse.Roundhouse;
import io.roundhouse.RoundhouseException;
import io.roundhouse.ScheduleBuilder;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The process's job, from {@code MPI.Init} to {@code MPI.Finalize}. */
final class Environment {
  static final Intracomm WORLD = new Intracomm();
  static final Intracomm SELF = new Intracomm();
  static final Info INFO = new Info();

  private static final String INTERNAL = "io.roundhouse.internal.";
  private static final Pattern EXITS =
      Pattern.compile("java\\.lang\\.(System|Runtime)|io\\.roundhouse\\.internal\\..*\\.OwnSystem");

  /** A barrier that has its own name in a stall report. */
  private static final CustomCollective FINALIZE =
      CustomCollective.of("MPI.Finalize", Environment::awaitAllRanks);

  /** As a plan, it matches whatever collectives the ranks have called. */
  private static @Nullable CollectivePlan farewell;

  private static volatile @Nullable Roundhouse job;
  private static volatile @Nullable Thread mainThread;
  private static volatile boolean finalized;

  private Environment() {}

  /** A second start gets a new world, which the first one's messages cannot reach. */
  static synchronized void start() {
    if (job != null && !finalized) {
      throw new MPIException("MPI.Init has been called already");
    }
    try {
      Communicator world = job == null ? join().world() : Waiting.join(job.world().duplicate());
      bind(world);
      farewell = world.persistent().custom(FINALIZE, Buffer.empty(), Buffer.empty());
    } catch (RoundhouseException e) {
      throw Errors.translate(e);
    }
    mainThread = Thread.currentThread();
    finalized = false;
  }

  private static Roundhouse join() {
    Roundhouse started = Roundhouse.start();
    job = started;
    Runtime.getRuntime().addShutdownHook(new Thread(() -> closeAtExit(started), "mpi-exit"));
    return started;
  }

  private static void bind(Communicator world) {
    WORLD.bind(world);
    WORLD.setName("MPI_COMM_WORLD");
    WORLD.attributes.predefine(
        Map.of(
            MPI.TAG_UB,
            Integer.MAX_VALUE,
            MPI.HOST,
            MPI.PROC_NULL,
            MPI.IO,
            MPI.ANY_SOURCE,
            MPI.WTIME_IS_GLOBAL,
            0,
            MPI.APPNUM,
            0,
            MPI.LASTUSEDCODE,
            MPI.ERR_LASTCODE,
            MPI.UNIVERSE_SIZE,
            world.size()));
    SELF.bind(Waiting.join(world.among(new int[] {world.rank()}, 0)));
    SELF.setName("MPI_COMM_SELF");
    describe(Integer.toString(world.size()));
  }

  /**
   * Sends go on from copies, which the exit would lose. A signal or a failure does not wait for
   * them.
   */
  private static void closeAtExit(Roundhouse running) {
    Thread main = mainThread;
    if (finalized
        || (main != null && !main.isAlive())
        || Thread.getAllStackTraces().values().stream().anyMatch(Environment::isProgramsExit)) {
      running.close();
    }
  }

  /**
   * A rank that shares its JVM has a class loader of its own, and the launcher's stand-in for exit.
   */
  private static boolean isProgramsExit(StackTraceElement[] stack) {
    for (int caller = stack.length - 1; caller > 0; caller--) {
      StackTraceElement call = stack[caller - 1];
      if (call.getMethodName().equals("exit") && EXITS.matcher(call.getClassName()).matches()) {
        return !stack[caller].getClassName().startsWith(INTERNAL)
            && (!call.getClassName().startsWith(INTERNAL)
                || Environment.class
                    .getClassLoader()
                    .getName()
                    .equals(stack[caller].getClassLoaderName()));
      }
    }
    return false;
  }

  private static void awaitAllRanks(ScheduleBuilder ranks) {

    for (int distance = 1; distance < ranks.size(); distance *= 2) {
      ranks.send((ranks.rank() + distance) % ranks.size(), ranks.input());
      ranks.receive(Math.floorMod(ranks.rank() - distance, ranks.size()), ranks.output());
      ranks.nextRound();
    }
  }

  /** The job stays open until the process exits, since the program may start again. */
  static synchronized void finish() {
    if (farewell == null || finalized) {
      throw new MPIException(whyUnusable());
    }
    try {
      Waiting.join(farewell.start().orTimeout(ChronoUnit.FOREVER.getDuration()));
    } catch (RankFailedException | RevokedException | CollectiveMismatchException noneToWaitFor) {
      // The launcher reports a rank that has failed, and this one has nothing left to do.
    } catch (RoundhouseException e) {
      throw Errors.translate(e);
    } finally {
      finalized = true;
    }
  }

  static void requireUnfinished() {
    if (finalized) {
      throw new MPIException(whyUnusable());
    }
  }

  static boolean hasStarted() {
    return job != null;
  }

  static boolean hasFinished() {
    return finalized;
  }

  static boolean isMainThread() {
    return Thread.currentThread().equals(mainThread);
  }

  static String whyUnusable() {
    return finalized ? "MPI.Finalize has been called already" : "MPI.Init has not been called";
  }

  /** Without a job of this package's, the launcher has to end the other ranks. */
  static void abort(int exitCode) {
    Roundhouse running = job;
    if (running != null && !finalized) {
      running.abort(exitCode);
    }
    System.exit(exitCode);
  }

  /** The keys that begin with ompi are Open MPI's own, which its programs expect. */
  private static void describe(String size) {
    INFO.predefine(
        new TreeMap<>(
            Map.of(
                "command",
                System.getProperty("sun.java.command", "").split(" ", 2)[0],
                "maxprocs",
                size,
                "host",
                Roundhouse.hostName(),
                "arch",
                System.getProperty("os.arch"),
                "wdir",
                System.getProperty("user.dir"),
                "ompi_np",
                size,
                "ompi_num_apps",
                "1",
                "ompi_first_rank",
                "0")));
  }
}
