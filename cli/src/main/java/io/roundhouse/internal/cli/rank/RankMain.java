package io.roundhouse.internal.cli.rank;

import io.roundhouse.RankFailedException;
import io.roundhouse.internal.cli.trace.Recorder;
import io.roundhouse.internal.job.Job;
import io.roundhouse.internal.job.JobAbort;
import io.roundhouse.internal.job.LateSends;
import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.launcher.Ancestry;
import io.roundhouse.internal.transport.meeting.Variables;
import io.roundhouse.internal.transport.os.Affinity;
import io.roundhouse.internal.transport.os.Signals;
import java.io.DataInputStream;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The main class of a launched rank. It ties the process to the launcher's life and calls the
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

  private static final int TERMINATED = 143;
  private static final Duration CULPRIT_HEAD_START = Duration.ofSeconds(3);
  private static final int CAUSES_EXAMINED = 16;

  private static final String SHARE_PROPERTY = "io.roundhouse.launcher.share";
  private static final String SHARES_PROPERTY = "io.roundhouse.launcher.shares";

  private RankMain() {}

  /** The JVM options that bind a rank to one of so many shares of its host's processors. */
  public static List<String> binding(int share, int shares) {
    return List.of("-D" + SHARE_PROPERTY + "=" + share, "-D" + SHARES_PROPERTY + "=" + shares);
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
    Integer shares = Integer.getInteger(SHARES_PROPERTY);
    if (shares != null) {
      Affinity.bindToShare(Integer.getInteger(SHARE_PROPERTY, 0), shares);
    }
    runProgram(arguments);
  }

  static void runProgram(String[] arguments) throws InterruptedException {
    // Exit outright on failure: the program's other threads would keep the JVM alive.
    try {
      Recorder.startIfAsked();
      MainMethod.invoke(
          Class.forName(arguments[0]), Arrays.copyOfRange(arguments, 1, arguments.length));
    } catch (InvocationTargetException e) {
      fail(Objects.requireNonNullElse(e.getCause(), e));
    } catch (NoSuchMethodException e) {
      System.err.println(e.getMessage());
      System.exit(1);
    } catch (ReflectiveOperationException | IOException | Error e) {
      fail(e);
    }
  }

  /**
   * Pauses a rank that fails only because another did. The other then exits first, so the launcher
   * reports the cause and not its echo.
   */
  public static void yieldToCulprit(Throwable failure) throws InterruptedException {
    if (Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .limit(CAUSES_EXAMINED)
        .anyMatch(RankFailedException.class::isInstance)) {
      Thread.sleep(CULPRIT_HEAD_START);
    }
  }

  private static void fail(Throwable failure) throws InterruptedException {
    Thread main = Thread.currentThread();
    try {
      var _ = Thread.interrupted();
      LateSends.abandonAll();
      yieldToCulprit(failure);
      main.getUncaughtExceptionHandler().uncaughtException(main, failure);
    } finally {
      System.exit(1);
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
    try {
      ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
      ScratchFolder.ofThisRank().forEach(ScratchFolder::delete);
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }
}
