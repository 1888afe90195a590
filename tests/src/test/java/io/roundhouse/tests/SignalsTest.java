package io.roundhouse.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.RankFailedException;
import io.roundhouse.Reduction;
import io.roundhouse.RevokedException;
import io.roundhouse.Roundhouse;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real ranks under SIGKILL, SIGSTOP and SIGCONT. */
@Tag("large")
class SignalsTest {
  private static final Path CUE = Path.of("cue");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"shm", "tcp"})
  void aKillInMidCollectiveFailsEverySurvivor(String transport) throws Exception {
    KillDrill.run(folder, transport);
  }

  @ParameterizedTest(name = "seed {0} on {1}")
  @CsvSource({"1, shm", "2, tcp"})
  void survivorsOfKillsAndPausesFinishAndLeaveNothing(long seed, String transport)
      throws Exception {
    Random random = new Random(seed);
    Path temporary = Files.createDirectory(folder.resolve("tmp"));
    List<String> sharedBefore = List.of(new File("/dev/shm").list());
    List<Integer> live = new ArrayList<>(List.of(0, 1, 2, 3));
    try (SignalledJob job =
        new SignalledJob(
            folder,
            Endures.class,
            live.size(),
            "-Droundhouse.transports=" + transport,
            "-J-Djava.io.tmpdir=" + temporary)) {
      job.awaitRanks(live.size());
      for (int step = 0; step < 6; step++) {
        Thread.sleep(random.nextInt(200));
        int paused = live.get(random.nextInt(live.size()));
        job.signal(paused, "STOP");
        if (step % 3 == 1) {
          Integer victim = live.remove(random.nextInt(live.size()));
          job.kill(victim);
        }
        Thread.sleep(random.nextInt(1200));
        if (live.contains(paused)) {
          job.signal(paused, "CONT");
        }
      }
      Files.createFile(folder.resolve(CUE));
      job.result().assertExit(137);
      for (int rank : live) {
        assertThat(job.awaitLine(rank, "finished with ")).isEqualTo(live.toString());
      }
    }
    assertThat(temporary).isEmptyDirectory();
    assertThat(folder.toFile().list()).allMatch(name -> name.matches("cue|tmp|(out|err).*txt"));
    assertThat(new File("/dev/shm").list())
        .filteredOn(name -> name.contains("roundhouse"))
        .isSubsetOf(sharedBefore);
  }

  @Test
  void aRankThatStopsFor20SecondsIsNotGivenUp() throws Exception {
    try (SignalledJob job =
        new SignalledJob(folder, CallsRankOne.class, 4, "-Droundhouse.transports=tcp")) {
      job.awaitRanks(4);
      job.signal(1, "STOP");
      Files.createFile(folder.resolve(CUE));
      job.awaitLine(3, "calling");
      Thread.sleep(20_000);
      job.signal(1, "CONT");
      assertThat(job.result().assertExit(0).out().lines())
          .filteredOn(line -> line.endsWith("4 ranks"))
          .hasSize(4);
    }
  }

  /** Does checked allreduces until the cue, and shrinks after each failure. */
  static final class Endures {
    static void main() {
      try (Roundhouse job = Roundhouse.start()) {
        int bit = 1 << job.world().rank();
        Communicator team = job.world();
        for (int round = 0; ; round++) {
          if (round == 1) {
            SignalledJob.announce();
          }
          int[] data = new int[1 << round % 18];
          Arrays.setAll(data, i -> bit * (i + 1));
          int goOn = Files.exists(CUE) ? 0 : 1;
          // Bit 0: all may go on. Bit 1: all have succeeded.
          int verdict = team.agree(goOn | (sums(team, data) ? 2 : 0)).join();
          if (verdict < 2) {
            team = team.shrink().join();
          } else if (verdict == 2) {
            System.out.println(
                "finished with "
                    + IntStream.range(0, 32).filter(i -> (data[0] >> i & 1) == 1).boxed().toList());
            return;
          }
        }
      }
    }

    private static boolean sums(Communicator team, int[] data) {
      try {
        team.allreduce(Buffer.of(data), Reduction.SUM).join();
      } catch (RankFailedException | RevokedException e) {
        team.revoke();
        return false;
      }
      if (Integer.bitCount(data[0]) != team.size()
          || IntStream.range(0, data.length).anyMatch(i -> data[i] != data[0] * (i + 1))) {
        throw new AssertionError("a wrong sum of " + data.length + " elements");
      }
      return true;
    }
  }

  /** Before the cue, rank 1 has spoken to rank 0, and in the ring it is no neighbour of rank 3. */
  static final class CallsRankOne {
    static void main() throws InterruptedException {
      try (Roundhouse job = Roundhouse.start()) {
        Communicator world = job.world();
        if (world.rank() < 2) {
          world.send(Buffer.empty(), 1 - world.rank(), 0).join();
          world.receive(Buffer.empty(), 1 - world.rank(), 0).join();
        }
        SignalledJob.announce();
        while (!Files.exists(CUE)) {
          Thread.sleep(10);
        }
        System.out.println("calling");
        Buffer large = Buffer.of(new int[100_000]);
        if (world.rank() == 1) {
          for (int i = 1; i < world.size(); i++) {
            world.receive(large, Communicator.ANY_SOURCE, 1).join();
          }
        } else {
          world.send(large, 1, 1).join();
        }
        System.out.println(world.allreduce(1, Reduction.SUM).join() + " ranks");
      }
    }
  }
}
