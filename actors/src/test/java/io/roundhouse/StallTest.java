package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.loop.Uninterruptibly;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class StallTest {
  @Test
  void aStalledCollectiveIsLoggedOnceWithWhatTheMissingRankWaitsFor() {
    try (Logs logs = new Logs()) {
      Clusters.of(4, "timeouts.stall-report = 200ms")
          .run(
              world -> {
                // A duplicate, so that a slow start is reported under another name.
                Communicator team = world.duplicate().join();
                Request<?> awaited = world.rank() == 2 ? team.receive(Buffer.empty(), 0, 5) : null;
                world.barrier().join();
                Request<?> sum = world.rank() == 2 ? null : team.allreduce(1, Reduction.SUM);
                world.barrier().join();
                logs.await("stalled in allreduce #1");
                logs.await("stalled in receive");
                if (world.rank() == 0) {
                  var _ = team.send(Buffer.empty(), 2, 5);
                }
                (world.rank() == 2
                        ? awaited.thenCompose(_ -> team.allreduce(1, Reduction.SUM))
                        : sum)
                    .join();
              });
      assertThat(logs.toString())
          .containsOnlyOnce("stalled in allreduce #1 on world.duplicate: ")
          .contains("ranks 0, 1, 3 entered; rank 2 has not, and waits in receive(source 0, tag 5)")
          .containsOnlyOnce(
              "Rank 2 is stalled in receive(source 0, tag 5) on world.duplicate: rank 0 waits");
    }
  }

  @Test
  void sendsPastTheEnvelopeLimitGetOneLineThatSaysSo() {
    try (Logs logs = new Logs()) {
      Clusters.of(2, "timeouts.stall-report = 200ms, messages.unexpected-envelopes = 2")
          .run(
              world -> {
                for (int i = 0; i < 50 && world.rank() == 0; i++) {
                  var _ = world.send(Buffer.empty(), 1, 7);
                }
                logs.await("stalled in send");
                for (int i = 0; i < 50 && world.rank() == 1; i++) {
                  world.receive(Buffer.empty(), 0, 7).join();
                }
              });
      assertThat(logs.toString())
          .contains(
              "send(destination 1, tag 7) on world, past roundhouse.messages.unexpected-envelopes: rank 1 ");
    }
  }

  @Test
  void closeNamesTheMessagesThatNobodyReceived() {
    try (Logs logs = new Logs()) {
      Clusters.of(2)
          .run(
              world -> {
                if (world.rank() == 0) {
                  var _ = world.send(Buffer.of(new int[3]), 1, 8);
                  var _ = world.send(Buffer.of(new double[1]), 1, 9);
                } else {
                  world.probe(0, 9).join();
                }
              });
      assertThat(logs.toString())
          .contains("3 INT from rank 0 with tag 8; 1 DOUBLE from rank 0 with tag 9");
    }
  }

  @Tag("large")
  @Test
  void aDeadlineSparesAMatchedSendThatWaitsBehindAnother() {
    CyclicBarrier meet = new CyclicBarrier(2);
    Reduction slow =
        Reduction.ofLongs(
            "slow",
            (a, b) -> {
              if (b == 1) {
                LockSupport.parkNanos(20_000_000);
              }
              return a + b;
            });
    Clusters.of(2, "timeouts.operation = 1s, pipeline { largest-chunk = 4KiB, window = 1 }")
        .run(
            world -> {
              long[] data = new long[100 * 512];
              for (int i = 0; i < data.length; i += 512) {
                data[i] = 1;
              }
              meet.await();
              Request<?> first = world.reduce(Buffer.of(data), Buffer.of(data), slow, 0);
              meet.await();
              Buffer behind = Buffer.of(new long[5000]);
              (world.rank() == 0 ? world.receive(behind, 1, 0) : world.send(behind, 0, 0)).join();
              first.join();
              assertThat(data[0]).isEqualTo(world.rank() == 0 ? 2 : 1);
            });
  }

  @Test
  void aDeadlineFailsWhatWaitsAndLeavesItsBufferAlone() {
    CyclicBarrier meet = new CyclicBarrier(2);
    Clusters.of(2, "timeouts.operation = 200ms")
        .run(
            world -> {
              int peer = 1 - world.rank();
              int[] untouched = new int[50_000];
              Request<?> receive = world.receive(Buffer.of(untouched), peer, 1);
              Request<?> send = world.send(Buffer.of(new int[50_000]), peer, 2);
              assertThatThrownBy(receive::join)
                  .isInstanceOf(TimedOutException.class)
                  .hasMessageContainingAll(
                      "receive(source " + peer, "waited for rank " + peer + " for 200 ms");
              assertThatThrownBy(send::join).isInstanceOf(TimedOutException.class);
              meet.await();
              world.send(Buffer.of(Clusters.pattern(100, 1)), peer, 1).join();
              if (world.rank() == 0) {
                assertThatThrownBy(world.barrier()::join).isInstanceOf(TimedOutException.class);
              }
              meet.await();
              assertThat(world.receive(Buffer.of(new int[100]), peer, 1).join().count())
                  .isEqualTo(100);
              assertThat(untouched).containsOnly(0);
            });
  }

  @Test
  void aLargeSendToItsOwnRankIsReportedAndMeetsItsDeadline() {
    try (Logs logs = new Logs()) {
      Clusters.of(1, "timeouts { operation = 200ms, stall-report = 200ms }")
          .withTimeout(Duration.ofSeconds(30))
          .run(
              world -> {
                assertThatThrownBy(world.send(Buffer.of(new int[50_000]), 0, 4)::join)
                    .isInstanceOf(TimedOutException.class);
                world.send(Buffer.empty(), 0, 4).join();
                assertThat(world.receive(Buffer.empty(), 0, 4).join().count()).isZero();
              });
      assertThat(logs.toString()).contains("stalled in send(destination 0, tag 4) on world");
    }
  }

  @Test
  void transfersWithARankThatPausesHalfWayAreReportedAndMeetTheirDeadline() {
    CyclicBarrier meet = new CyclicBarrier(2);
    CountDownLatch paused = new CountDownLatch(1);
    CountDownLatch expired = new CountDownLatch(1);
    try (Logs logs = new Logs()) {
      Clusters.of(2, "timeouts { operation = 600ms, stall-report = 200ms }, transports = shm")
          .run(
              world -> {
                int[] data = Clusters.pattern(100_000, world.rank());
                meet.await();
                world.send(Buffer.empty(), 1 - world.rank(), 8).handle((_, _) -> 0).join();
                meet.await();
                if (world.rank() == 1) {
                  // On the loop, so that the envelope goes out and no grant is answered.
                  Request<?> resumed =
                      world
                          .receive(Buffer.empty(), 1, 9)
                          .thenRun(
                              () -> {
                                paused.countDown();
                                Uninterruptibly.await(expired::await);
                              });
                  var _ = world.send(Buffer.of(data), 0, 1);
                  var _ = world.send(Buffer.empty(), 1, 9);
                  resumed.join();
                } else {
                  paused.await();
                  try {
                    for (int i = 0; i < 40; i++) {
                      var _ = world.send(Buffer.of(new byte[8000]), 1, 2);
                    }
                    logs.await("stalled in send");
                    assertThatThrownBy(world.receive(Buffer.of(data), 1, 1)::join)
                        .isInstanceOf(TimedOutException.class);
                    logs.await("stalled in receive");
                  } finally {
                    expired.countDown();
                  }
                }
                meet.await();
                // A link's chunks keep their order, so the late ones have come once these have.
                Buffer behind = Buffer.of(new int[data.length]);
                (world.rank() == 0 ? world.receive(behind, 1, 3) : world.send(behind, 0, 3))
                    .handle((_, _) -> 0)
                    .join();
                assertThat(data).isEqualTo(Clusters.pattern(100_000, world.rank()));
              });
      assertThat(logs.toString())
          .contains(
              "send(destination 1, tag 2) on world, for room in the receiver's ring: rank 1 gave no answer",
              "receive(source 1, tag 1) on world, which has matched: rank 1 gave no answer");
    }
  }

  static String reportOf(Communicator world) {
    String report;
    do {
      report = world.members.job.stallReport().join();
    } while (report.contains("gave no answer"));
    return report;
  }

  @Test
  void aReportGivesBothNumbersOfARankAndTheMessageThatNearlyMatches() {
    CountDownLatch reported = new CountDownLatch(1);
    Clusters.of(2)
        .run(
            world -> {
              Communicator reversed = world.split(0, -world.rank()).join();
              if (world.rank() == 0) {
                reversed.send(Buffer.of(new int[1]), 0, 5).join();
                reported.await();
                return;
              }
              reversed.probe(1, 5).join();
              var _ = reversed.receive(Buffer.of(new int[1]), 1, 6);
              assertThat(reportOf(world))
                  .contains(
                      "receive(source 1 (world rank 0), tag 6) on world.split(0), where it is rank 0",
                      "rank 1 (world rank 0) is running its own code",
                      "unreceived message of 1 INT from rank 1 (world rank 0) with tag 5");
              reported.countDown();
            });
  }

  @Test
  void aReportOfAWildcardNamesTheRanksThatAreGone() {
    CountDownLatch reported = new CountDownLatch(1);
    Clusters.of(3)
        .run(
            world -> {
              if (world.rank() == 0) {
                assertThatThrownBy(world.probe(2, 0)::join).isInstanceOf(RankFailedException.class);
                var _ = world.receive(Buffer.empty(), Communicator.ANY_SOURCE, 0);
                assertThat(reportOf(world)).contains("Rank 2 will send no more messages");
                reported.countDown();
              } else if (world.rank() == 1) {
                reported.await();
              }
            });
  }

  @Test
  void ranksThatBothSendFirstAreToldOfTheEagerLimit() {
    CyclicBarrier meet = new CyclicBarrier(2);
    Clusters.of(2)
        .run(
            world -> {
              var _ = world.send(Buffer.of(new int[50_000]), 1 - world.rank(), 0);
              meet.await();
              assertThat(reportOf(world))
                  .contains(
                      "Both ranks send before they receive",
                      "8192 bytes (roundhouse.messages.eager-limit)");
              meet.await();
            });
  }

  @Test
  void agreeAndShrinkHaveADeadline() {
    CountDownLatch expired = new CountDownLatch(1);
    Clusters.of(2, "timeouts.operation = 200ms")
        .withTimeout(Duration.ofSeconds(30))
        .run(
            world -> {
              if (world.rank() == 0) {
                assertThatThrownBy(world.agree(1)::join)
                    .isInstanceOf(TimedOutException.class)
                    .hasMessageContaining("waited for rank 1");
                assertThatThrownBy(world.shrink()::join).isInstanceOf(TimedOutException.class);
                expired.countDown();
              }
              expired.await();
            });
  }

  @Test
  void aZeroCopySendMeetsItsDeadlineAndALateReceiveGetsNoStaleData() {
    CountDownLatch expired = new CountDownLatch(1);
    Clusters.of(2, "timeouts.operation = 1s")
        .withTimeout(Duration.ofSeconds(30))
        .run(
            world -> {
              try (RegisteredBuffer data =
                  RegisteredBuffer.allocate(
                      world.members.job.allocator(), ElementType.INT, 50_000)) {
                if (world.rank() == 0) {
                  assertThatThrownBy(world.send(data, 1, 0)::join)
                      .isInstanceOf(TimedOutException.class);
                  expired.countDown();
                  world.send(data, 1, 1).join();
                } else {
                  expired.await();
                  assertThatThrownBy(world.receive(data, 0, 0)::join)
                      .hasMessageContaining("the matching send has failed");
                  assertThat(world.receive(data, 0, 1).join().count()).isEqualTo(50_000);
                }
              }
            });
  }

  @Test
  void aSmallSendToAFullRingMeetsItsDeadline() {
    CountDownLatch expired = new CountDownLatch(1);
    Clusters.of(2, "timeouts.operation = 200ms")
        .withTimeout(Duration.ofSeconds(30))
        .run(
            world -> {
              if (world.rank() == 1) {
                world.members.job.loop.execute(() -> Uninterruptibly.await(expired::await));
                expired.await();
                return;
              }
              try {
                assertThatThrownBy(
                        () -> {
                          while (true) {
                            world.send(Buffer.of(new byte[8000]), 1, 0).join();
                          }
                        })
                    .isInstanceOf(TimedOutException.class);
              } finally {
                expired.countDown();
              }
            });
  }
}
