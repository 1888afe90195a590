package mpi;

import io.roundhouse.Communicator;
import io.roundhouse.Roundhouse;
import io.roundhouse.RoundhouseException;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The process's job, from {@code MPI.Init} to {@code MPI.Finalize}. */
final class Environment {
  static final Intracomm WORLD = new Intracomm();
  static final Intracomm SELF = new Intracomm();
  static final Info INFO = new Info();

  private static volatile @Nullable Roundhouse job;
  private static volatile @Nullable Thread mainThread;
  private static volatile boolean finalized;

  private Environment() {}

  static synchronized void start() {
    if (job != null) {
      throw new MPIException("MPI.Init has been called already");
    }
    Roundhouse started;
    try {
      started = Roundhouse.start();
    } catch (RoundhouseException e) {
      throw Errors.translate(e);
    }
    Communicator world = started.world();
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
    mainThread = Thread.currentThread();
    job = started;
    Runtime.getRuntime().addShutdownHook(new Thread(Environment::finishIfForgotten));
  }

  /** Sends go on from copies, which a program that just returns from main would lose. */
  private static void finishIfForgotten() {
    Thread main = mainThread;
    if (main != null && !main.isAlive() && !finalized) {
      finish();
    }
  }

  static synchronized void finish() {
    if (job == null || finalized) {
      throw new MPIException(whyUnusable());
    }
    finalized = true;
    Roundhouse closing = job;
    try {
      // On an interrupted thread, it would drop the messages that are still on their way.
      var _ =
          Waiting.despiteInterrupts(
              () -> {
                closing.close();
                return closing;
              });
    } catch (RoundhouseException e) {
      throw Errors.translate(e);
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
