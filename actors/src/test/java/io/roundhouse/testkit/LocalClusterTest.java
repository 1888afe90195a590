package io.roundhouse.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.Reduction;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class LocalClusterTest {
  @Test
  void fourRanksSumTheirNumbers() {
    LocalCluster.of(4)
        .run(world -> assertEquals(6, world.allreduce(world.rank(), Reduction.SUM).join()));
  }

  @Test
  void aFailedAssertionNamesItsRankAndKeepsItsStackWhileTheOthersWait() {
    Throwable thrown = onRankOne(LocalClusterTest::expectRankZero);

    assertThat(thrown)
        .isInstanceOf(AssertionError.class)
        .hasMessage("Rank 1 of 2 failed: expected: <0> but was: <1>")
        .hasCauseInstanceOf(AssertionError.class);
    assertThat(thrown.getStackTrace()).anyMatch(at -> at.getMethodName().equals("expectRankZero"));
  }

  @Test
  void otherExceptionsNameTheirRankToo() {
    assertThat(onRankOne(world -> world.send(Buffer.empty(), 0, -5).join()))
        .isInstanceOf(IllegalArgumentException.class)
        .hasSuppressedException(new Exception("Rank 1 of 2 threw this"));
    assertThat(
            onRankOne(
                _ -> {
                  throw new IOException("no disk");
                }))
        .hasMessage("Rank 1 of 2 threw java.io.IOException: no disk");
  }

  @Test
  void aTimeoutReportsTheStallsOfItsOwnClusterAndLeavesAnotherAlone() throws Exception {
    CountDownLatch waiting = new CountDownLatch(1);
    CountDownLatch reported = new CountDownLatch(1);
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      Future<?> bystander =
          threads.submit(
              () ->
                  LocalCluster.of(2)
                      .run(
                          world -> {
                            if (world.rank() == 0) {
                              var received = world.receive(Buffer.empty(), 1, 77);
                              waiting.countDown();
                              received.join();
                            } else {
                              reported.await();
                              world.send(Buffer.empty(), 0, 77).join();
                            }
                          }));
      waiting.await();
      Throwable timeout = deadlock(Duration.ofMillis(500));
      reported.countDown();

      bystander.get();
      assertThat(timeout)
          .hasMessageContainingAll(
              "[rank-0, rank-1, rank-2] did not finish",
              "rank-0, rank-1: stalled in barrier #2 on world: ranks 0, 1 entered; rank 2 has not,"
                  + " and waits in receive(source 0, tag 5)",
              "rank-2: stalled in receive(source 0, tag 5)")
          .hasMessageNotContaining("tag 77");
      assertThat(timeout.getSuppressed()).hasSize(3);
    }
  }

  @Test
  void clustersRunAtOnceAndKeepTheirMessagesApart() {
    CyclicBarrier allRanks = new CyclicBarrier(5);
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      LocalCluster.Computation<Integer> count =
          world -> {
            allRanks.await();
            return world.allreduce(1, Reduction.SUM).join();
          };
      var two = CompletableFuture.supplyAsync(() -> LocalCluster.of(2).call(count), threads);

      assertThat(LocalCluster.of(3).call(count)).containsExactly(3, 3, 3);
      assertThat(two.join()).containsExactly(2, 2);
    }
  }

  /** A loaded machine may not get as far as the deadlock in time, and is then given longer. */
  private static Throwable deadlock(Duration timeout) {
    CountDownLatch stuck = new CountDownLatch(3);
    long startNanos = System.nanoTime();
    LocalCluster.Program program =
        world -> {
          world.barrier().join();
          var never = world.rank() == 2 ? world.receive(Buffer.empty(), 0, 5) : world.barrier();
          if (System.nanoTime() - startNanos < timeout.toNanos() / 2) {
            stuck.countDown();
          }
          never.join();
        };
    Throwable thrown = catchThrowable(() -> LocalCluster.of(3).withTimeout(timeout).run(program));
    return stuck.getCount() == 0 || timeout.toSeconds() > 20
        ? thrown
        : deadlock(timeout.multipliedBy(2));
  }

  private static Throwable onRankOne(LocalCluster.Program program) {
    return catchThrowable(
        () ->
            LocalCluster.of(2)
                .run(
                    world -> {
                      if (world.rank() == 1) {
                        program.run(world);
                      }
                      new CountDownLatch(1).await();
                    }));
  }

  private static void expectRankZero(Communicator world) {
    assertEquals(0, world.rank());
  }
}
