package io.roundhouse.internal.cli.rank;

import io.roundhouse.RankFailedException;
import io.roundhouse.internal.cli.threads.Ending;
import io.roundhouse.internal.cli.threads.SharedJvm;
import io.roundhouse.internal.cli.threads.ThreadRank;
import io.roundhouse.internal.cli.trace.Recorder;
import io.roundhouse.internal.job.Job;
import io.roundhouse.internal.job.JobAbort;
import io.roundhouse.internal.job.LateSends;
import io.roundhouse.internal.loop.Uninterruptibly;
import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.launcher.Ancestry;
import io.roundhouse.internal.transport.meeting.Variables;
import io.roundhouse.internal.transport.os.Affinity;
import io.roundhouse.internal.transport.os.Signals;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The main class of a launched JVM. It ties the process to the launcher's life and calls the
 * program's main method. The arguments are the program's main class, then the program's own.
 */
public final class RankMain {
  /** On the lifeline, it asks for stall reports, which take up to {@link #REPORTING_TIME}. */
  public static final char REPORT_STALLS = '?';

  /**
   * On the lifeline, the name of a signal for this process follows, behind its length in two bytes.
   */
  public static final char SIGNAL = '!';

  public static final Duration REPORTING_TIME = Duration.ofSeconds(2);

  /** The exit code after {@code --timeout}, as for timeout(1). */
  public static final int TIMED_OUT = 124;

  /** A line of standard error that starts so says why its rank is about to fail. */
  public static final String REASON_MARK = "roundhouse: ";

  private static final int TERMINATED = 143;
  private static final Duration CULPRIT_HEAD_START = Duration.ofSeconds(3);
  private static final int CAUSES_EXAMINED = 16;

  private static final String SHARE_PROPERTY = "io.roundhouse.launcher.share";

  private RankMain() {}

  /** The option that binds a JVM to {@code count} of so many shares of its host's processors. */
  public static List<String> binding(int first, int count, int shares) {
    return List.of("-D%s=%d,%d,%d".formatted(SHARE_PROPERTY, first, count, shares));
  }

  public static void main(String[] arguments) throws InterruptedException {
    Ancestry.markThisProcess();
    JobAbort.onExit(rank -> Uplink.tell(Uplink.ABORTED_BY + rank));
    Lifeline lifeline;
    try {
      lifeline = new Lifeline();
      JobSecret.fromLauncher(lifeline);
    } catch (TransportException launcherGone) {
      ScratchFolder.ofThisRank().forEach(ScratchFolder::delete);
      throw launcherGone;
    }
    RankInput input =
        lifeline.cameAsStandardInput()
            ? new RankInput("0".equals(System.getenv(Variables.RANK)))
            : null;
    Thread.ofPlatform()
        .daemon()
        .name("roundhouse-lifeline")
        .start(() -> endWith(new DataInputStream(lifeline), input));
    String share = System.getProperty(SHARE_PROPERTY);
    if (share != null) {
      int[] numbers = Arrays.stream(share.split(",")).mapToInt(Integer::parseInt).toArray();
      Affinity.bindToShares(numbers[0], numbers[1], numbers[2]);
    }
    runRanks(arguments, (ending, _) -> Uplink.tell(Uplink.ENDED + ending.toLine()));
  }

  /** {@code onEnded} is for ranks that are threads. See {@link SharedJvm#run}. */
  static void runRanks(String[] arguments, BiConsumer<Ending, PrintStream> onEnded)
      throws InterruptedException {
    try {
      Recorder.startIfAsked();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (SharedJvm.isAsked()) {
      SharedJvm.run(() -> runProgram(arguments), onEnded);
    } else {
      runProgram(arguments);
    }
  }

  private static void runProgram(String[] arguments) {
    // Exit outright on failure: the program's other threads would keep the rank alive.
    try {
      MainMethod.invoke(load(arguments[0]), Arrays.copyOfRange(arguments, 1, arguments.length));
    } catch (InvocationTargetException e) {
      fail(Objects.requireNonNullElse(e.getCause(), e));
    } catch (NoSuchMethodException e) {
      System.err.println(e.getMessage());
      fail(1, "");
    } catch (ReflectiveOperationException | Error e) {
      fail(e);
    }
  }

  /** Returns the calling rank's own copy of a class. */
  public static Class<?> load(String name) throws ClassNotFoundException {
    return Class.forName(name, true, Thread.currentThread().getContextClassLoader());
  }

  /** Ends the calling rank as its program's {@link System#exit} would. */
  public static void exit(int exitCode) {
    if (ThreadRank.areInUse()) {
      ThreadRank.ofCaller().exit(exitCode);
    }
    System.exit(exitCode);
  }

  /** Ends the calling rank without delivering its late sends. The reason may be empty. */
  public static void fail(int exitCode, String reason) {
    if (ThreadRank.areInUse()) {
      ThreadRank.ofCaller().fail(exitCode, reason);
    }
    if (!reason.isEmpty()) {
      System.err.println(REASON_MARK + reason);
    }
    LateSends.abandonAll();
    System.exit(exitCode);
  }

  /**
   * Pauses a rank that fails only because another did. The other then exits first, so the launcher
   * reports the cause and not its echo.
   */
  public static void yieldToCulprit(Throwable failure) {
    if (Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .limit(CAUSES_EXAMINED)
        .anyMatch(RankFailedException.class::isInstance)) {
      Uninterruptibly.await(() -> Thread.sleep(CULPRIT_HEAD_START));
    }
  }

  private static void fail(Throwable failure) {
    Thread main = Thread.currentThread();
    try {
      var _ = Thread.interrupted();
      if (!ThreadRank.areInUse()) {
        LateSends.abandonAll();
      }
      yieldToCulprit(failure);
      main.getUncaughtExceptionHandler().uncaughtException(main, failure);
    } finally {
      fail(1, "");
    }
  }

  private static void reportStalls() {
    try {
      Job.reportStalls(REPORTING_TIME);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** What SIGTERM would do, if a remote shell passed signals on. */
  private static void stop() {
    ProcessHandle.current().descendants().forEach(ProcessHandle::destroy);
    LateSends.abandonAll();
    System.exit(TERMINATED);
  }

  /**
   * The launcher holds the other end of this pipe, and the kernel closes it however that dies. A
   * byte on it that means nothing else asks the rank to stop.
   */
  private static void endWith(DataInputStream lifeline, @Nullable RankInput input) {
    try {
      boolean stopping = false;
      for (int request = lifeline.read(); request >= 0; request = lifeline.read()) {
        if (request == RankInput.PIECE && input != null) {
          input.takePiece(lifeline);
        } else if (request == SIGNAL) {
          Signals.raise(lifeline.readUTF());
        } else if (request == REPORT_STALLS) {
          Thread.ofPlatform().daemon().name("roundhouse-report").start(RankMain::reportStalls);
        } else if (!stopping) {
          stopping = true;
          Thread.ofPlatform().name("roundhouse-stop").start(RankMain::stop);
        }
      }
    } catch (IOException | TransportException broken) {
      // A broken lifeline means the same as a closed one.
    }
    haltWithChildren();
  }

  /** For a JVM whose launcher has gone. */
  static void haltWithChildren() {
    try {
      ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
      ScratchFolder.ofThisRank().forEach(ScratchFolder::delete);
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }
}
