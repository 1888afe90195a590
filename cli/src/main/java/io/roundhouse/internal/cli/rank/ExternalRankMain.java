package io.roundhouse.internal.cli.rank;

import io.roundhouse.internal.job.Job;
import io.roundhouse.internal.job.LateSends;
import io.roundhouse.internal.transport.launcher.Ancestry;
import java.time.Duration;

/**
 * The main class of a rank that srun, mpiexec or the like started, and will also stop. The
 * arguments are those of {@link RankMain}.
 */
public final class ExternalRankMain {
  /** How long the rank may run, if there is a limit. */
  public static final String TIMEOUT_PROPERTY = "io.roundhouse.launcher.timeout";

  private ExternalRankMain() {}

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
    RankMain.runProgram(arguments);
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
