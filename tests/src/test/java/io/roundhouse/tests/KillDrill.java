package io.roundhouse.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.Buffer;
import io.roundhouse.RankFailedException;
import io.roundhouse.Reduction;
import io.roundhouse.Roundhouse;
import java.nio.file.Path;

/** Three ranks do nothing but large allreduces, and one of them gets SIGKILL. */
final class KillDrill {
  private static final int RANKS = 3;
  private static final int VICTIM = 2;

  private KillDrill() {}

  static void run(Path folder, String transport) throws Exception {
    try (SignalledJob job =
        new SignalledJob(
            folder,
            KillDrill.class,
            RANKS,
            "-Droundhouse.transports=" + transport,
            "-Droundhouse.timeouts.start=10m",
            "-Droundhouse.timeouts.unreachable=10m")) {
      job.awaitRanks(RANKS);
      long killedMillis = System.currentTimeMillis();
      job.kill(VICTIM);
      for (int rank = 0; rank < VICTIM; rank++) {
        assertThat(job.awaitLine(rank, "transport ")).isEqualTo(transport);
        assertThat(job.awaitLine(rank, "failed rank ")).isEqualTo("" + VICTIM);
        String message = job.awaitLine(rank, "message ");
        assertThat(message).contains("allreduce", "rank " + VICTIM);
        long delay = Long.parseLong(job.awaitLine(rank, "noticed at ")) - killedMillis;
        System.out.printf(
            "%s, rank %d, %d ms after the kill: %s%n", transport, rank, delay, message);
      }
      job.result().assertExit(137);
    }
  }

  static void main() {
    try (Roundhouse job = Roundhouse.start()) {
      System.out.println("transport " + job.rails().getFirst().transport());
      Buffer data = Buffer.of(new int[100_000]);
      for (long round = 0; ; round++) {
        if (round == 3) {
          SignalledJob.announce();
        }
        try {
          job.world().allreduce(data, Reduction.SUM).join();
        } catch (RankFailedException e) {
          long noticedMillis = System.currentTimeMillis();
          System.out.println("noticed at " + noticedMillis);
          System.out.println("failed rank " + e.rank());
          System.out.println("message " + e.getMessage());
          // A survivor that closed at once could be the first failure that the other sees.
          job.world().agree(0).join();
          return;
        }
      }
    }
  }
}
