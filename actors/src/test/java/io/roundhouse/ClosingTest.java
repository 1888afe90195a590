package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What closing a communicator or a rank does to what is under way, and what it leaves behind. */
class ClosingTest {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void unreceivedMessagesAreDroppedAndGiveTheirCreditBack(boolean arriveFirst) {
    try (Logs logs = new Logs()) {
      Clusters.of(2, "messages.unexpected-envelopes = 2")
          .withTimeout(Duration.ofSeconds(30))
          .run(
              world -> {
                for (int task = 0; task < 10; task++) {
                  Communicator team = world.duplicate().join();
                  if (world.rank() == 1) {
                    if (arriveFirst) {
                      team.probe(0, 4).join();
                    }
                    team.close();
                  }
                  if (!arriveFirst) {
                    world.barrier().join();
                  }
                  if (world.rank() == 0) {
                    team.send(Buffer.of(new int[2]), 1, 3).join();
                    assertThatThrownBy(team.send(Buffer.of(new int[50_000]), 1, 4)::join)
                        .hasMessageContaining("world rank 1, has closed the communicator");
                    team.close();
                  }
                }
                world.barrier().join();
              });
      assertThat(logs.toString()).contains("Rank 1 has closed", "2 INT from rank 0 with tag 3");
    }
  }

  @Test
  void pendingOperationsGoOnAfterTheClose() {
    Clusters.of(3)
        .run(
            world -> {
              List<Request<?>> pending = new ArrayList<>();
              int[] data = Clusters.pattern(100_000, world.rank());
              try (Communicator team = world.duplicate().join()) {
                Thread.sleep(world.rank() * 30L);
                pending.add(team.allreduce(Buffer.of(data), Reduction.SUM));
                pending.add(team.receive(Buffer.of(new int[50_000]), (team.rank() + 2) % 3, 0));
                pending.add(team.send(Buffer.of(new int[50_000]), (team.rank() + 1) % 3, 0));
              }
              Request.all(pending).join();
              assertThat(data).isEqualTo(CollectivesTest.sumOfPatterns(data.length, 3));
            });
  }

  @Test
  void nothingStaysOfAClosedCommunicator() {
    Clusters.of(2)
        .run(
            world -> {
              long[] kept = new long[2];
              for (int half = 0; half < 2; half++) {
                for (int i = 0; i < 1500; i++) {
                  try (Communicator team = world.duplicate().join()) {
                    team.agree(1).join();
                    team.revoke();
                    team.shrink().join().close();
                  }
                }
                world.barrier().join();
                if (world.rank() == 0) {
                  kept[half] = liveObjectsOfTheLibrary();
                }
                world.barrier().join();
              }
              assertThat(kept[1] - kept[0])
                  .as("objects that 1,500 cycles have left")
                  .isLessThan(300);
            });
  }

  @Test
  void closeReturnsAndALateReceiverStillGetsWhatWasSent() {
    CountDownLatch overwritten = new CountDownLatch(1);
    Clusters.of(2, "timeouts.close = 0")
        .withTimeout(Duration.ofSeconds(30))
        .run(
            world -> {
              int[] data = Clusters.pattern(100_000, world.rank());
              if (world.rank() == 0) {
                var _ = world.send(Buffer.of(data), 1, 0);
                world.members.job.close();
                Arrays.fill(data, 0);
                overwritten.countDown();
              } else {
                overwritten.await();
                world.receive(Buffer.of(data), 0, 0).join();
                assertThat(data).isEqualTo(Clusters.pattern(100_000, 0));
              }
            });
  }

  @Test
  void aRanksOwnCloseIsNoFailureOfARank() {
    Request<Status> unmatched =
        Clusters.of(1).call(world -> world.receive(Buffer.empty(), 0, 0)).getFirst();
    assertThatThrownBy(unmatched::join)
        .isExactlyInstanceOf(RoundhouseException.class)
        .hasMessageContaining("closed");
  }

  private static long liveObjectsOfTheLibrary() throws Exception {
    String histogram =
        (String)
            ManagementFactory.getPlatformMBeanServer()
                .invoke(
                    new ObjectName("com.sun.management:type=DiagnosticCommand"),
                    "gcClassHistogram",
                    new Object[] {null},
                    new String[] {String[].class.getName()});
    return histogram
        .lines()
        .filter(line -> line.contains("io.roundhouse."))
        .mapToLong(line -> Long.parseLong(line.strip().split("\\s+", -1)[1]))
        .sum();
  }
}
