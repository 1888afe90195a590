package io.roundhouse.internal.cli.rank;

import io.roundhouse.internal.cli.threads.Ending;
import io.roundhouse.internal.job.Job;
import io.roundhouse.internal.job.LateSends;
import io.roundhouse.internal.transport.launcher.Ancestry;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * The main class of a JVM that no lifeline ties to the launcher: srun, mpiexec or the like started
 * it, or this is not Linux. The arguments are those of {@link RankMain}.
 */
public final class ExternalRankMain {
  private static final String TIMEOUT_PROPERTY = "io.roundhouse.launcher.timeout";

  private static final String KEEP_GOING_PROPERTY = "io.roundhouse.launcher.keep-going";

  private static final String PARENT_PROPERTY = "io.roundhouse.launcher.parent";

  private ExternalRankMain() {}

  public static List<String> jvmOptions(Optional<Duration> timeout) {
    return timeout.stream().map(limit -> "-D" + TIMEOUT_PROPERTY + "=" + limit).toList();
  }

  /** The options of a JVM that must not outlive the caller's. */
  public static List<String> asChildOfThisProcess(boolean keepGoing) {
    return List.of(
        "-D" + PARENT_PROPERTY + "=" + ProcessHandle.current().pid(),
        "-D" + KEEP_GOING_PROPERTY + "=" + keepGoing);
  }

  public static void main(String[] arguments) throws InterruptedException {
    Ancestry.markThisProcess();
    ScratchFolder.ofThisRank().forEach(ScratchFolder::deleteOnExit);
    String timeout = System.getProperty(TIMEOUT_PROPERTY);
    if (timeout != null) {
      Thread.ofPlatform()
          .daemon()
          .name("roundhouse-timeout")
          .start(() -> exitAfter(Duration.parse(timeout)));
    }
    Long parent = Long.getLong(PARENT_PROPERTY);
    if (parent != null) {
      var _ =
          ProcessHandle.of(parent)
              .map(ProcessHandle::onExit)
              .orElseGet(() -> CompletableFuture.completedFuture(null))
              .thenRun(RankMain::haltWithChildren);
    }
    RankMain.runRanks(arguments, ExternalRankMain::onEnded);
  }

  private static void onEnded(Ending ending, PrintStream report) {
    if (ending.exitCode() != 0) {
      report.println(
          "rank %d failed with exit code %d%s"
              .formatted(
                  ending.rank(),
                  ending.exitCode(),
                  ending.reason().isEmpty() ? "" : ": " + ending.reason()));
      if (!Boolean.getBoolean(KEEP_GOING_PROPERTY)) {
        LateSends.abandonAll();
        System.exit(ending.exitCode());
      }
    }
  }

  private static void exitAfter(Duration timeout) {
    try {
      Thread.sleep(timeout);
      Job.reportStalls(RankMain.REPORTING_TIME);
      System.err.println("roundhouse: timed out after " + timeout.toNanos() / 1e9 + " s");
      LateSends.abandonAll();
      System.exit(RankMain.TIMED_OUT);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
