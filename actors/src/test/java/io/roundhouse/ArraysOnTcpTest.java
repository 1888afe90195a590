package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.loop.Uninterruptibly;
import io.roundhouse.internal.transport.roster.RailSurvey;
import io.roundhouse.testkit.LocalCluster;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Chunks that go straight from and into arrays, with no staged copy to fall back on. */
class ArraysOnTcpTest {
  private static final int COUNT = 300_001;

  private static void run(FaultyRails rails, String settings, LocalCluster.Program program)
      throws Exception {
    Clusters.runScoped(
        ScopedValue.where(RailSurvey.TRANSPORTS, List.of(rails)),
        2,
        "transports = tcp\n" + settings,
        program);
  }

  @ParameterizedTest
  @CsvSource({"1, BROKEN, single", "2, SILENT, single", "2, BROKEN, per-rail"})
  void aSenderMayOverwriteItsArrayAtOnceWhileRailsFail(
      int railCount, FaultyRails.Condition fault, String threading) throws Exception {
    FaultyRails rails = new FaultyRails(railCount);
    run(
        rails,
        "rails { silence = 300ms, threading = " + threading + " }",
        world -> {
          for (int cut = 0; cut < 3; cut++) {
            while (world.allreduce(rails.liveLinkEnds(0), Reduction.MIN).join() < 2) {
              exchange(world, 0, () -> {});
            }
            long before = rails.chunks(0);
            exchange(
                world,
                cut,
                () -> {
                  if (world.rank() == 0) {
                    Thread.ofVirtual().start(() -> failMidway(rails, before, fault));
                  }
                });
            while (world.allreduce(failures.get(), Reduction.MIN).join() <= cut) {
              exchange(world, cut, () -> {});
            }
          }
        });
  }

  private final AtomicInteger failures = new AtomicInteger();

  private void failMidway(FaultyRails rails, long chunksBefore, FaultyRails.Condition fault) {
    while (rails.chunks(0) < chunksBefore + 3) {
      LockSupport.parkNanos(50_000);
    }
    int broken = rails.broken();
    rails.set(0, fault);
    while (rails.liveLinkEnds(0) == 2 && rails.broken() == broken) {
      LockSupport.parkNanos(100_000);
    }
    rails.set(0, FaultyRails.Condition.WORKING);
    failures.incrementAndGet();
  }

  private static void exchange(Communicator world, int seed, Runnable first) {
    first.run();
    int peer = 1 - world.rank();
    int[] sent = Clusters.pattern(COUNT, seed + world.rank());
    int[] received = new int[COUNT];
    Request<?> arrival = world.receive(Buffer.of(received), peer, 0);
    world.send(Buffer.of(sent), peer, 0).join();
    Arrays.fill(sent, -1);
    arrival.join();
    assertThat(Arrays.mismatch(received, Clusters.pattern(COUNT, seed + peer))).isEqualTo(-1);

    int[] sums = Clusters.pattern(2 * COUNT, world.rank());
    world.allreduce(Buffer.of(sums), Reduction.SUM).join();
    assertThat(Arrays.mismatch(sums, CollectivesTest.sumOfPatterns(sums.length, 2))).isEqualTo(-1);
  }

  @Test
  void aSendEndsAlthoughItsReceiverPausesOnceItHasGranted() throws Exception {
    CyclicBarrier meet = new CyclicBarrier(2);
    CountDownLatch overwritten = new CountDownLatch(1);
    run(
        new FaultyRails(1),
        "",
        world -> {
          int[] data = world.rank() == 0 ? Clusters.pattern(150_000, 0) : new int[150_000];
          world.barrier().join();
          if (world.rank() == 0) {
            Request<?> sent = world.send(Buffer.of(data), 1, 0);
            meet.await();
            sent.join();
            Arrays.fill(data, -1);
            overwritten.countDown();
          } else {
            world.probe(0, 0).join();
            meet.await();
            CompletableFuture<Request<?>> arrival = new CompletableFuture<>();
            holdLoopAfter(
                world, () -> arrival.complete(world.receive(Buffer.of(data), 0, 0)), overwritten);
            arrival.join().join();
            assertThat(Arrays.mismatch(data, Clusters.pattern(data.length, 0))).isEqualTo(-1);
          }
        });
  }

  @Test
  void chunksThatComeAfterTheDeadlineLeaveTheArrayAlone() throws Exception {
    CountDownLatch expired = new CountDownLatch(1);
    CyclicBarrier meet = new CyclicBarrier(2);
    run(
        new FaultyRails(1),
        "timeouts.operation = 600ms",
        world -> {
          int[] data = Clusters.pattern(COUNT, world.rank());
          meet.await();
          world.barrier().join();
          if (world.rank() == 1) {
            holdLoopAfter(
                world,
                () -> {
                  var _ = world.send(Buffer.of(data), 0, 0);
                },
                expired);
            meet.await();
            meet.await();
            world.send(Buffer.of(data), 0, 1).join();
          } else {
            meet.await();
            try {
              assertThatThrownBy(world.receive(Buffer.of(data), 1, 0)::join)
                  .isInstanceOf(TimedOutException.class)
                  .hasMessageContaining("receive(source 1, tag 0)");
            } finally {
              expired.countDown();
            }
            meet.await();
            // Its chunks follow the late ones on the same socket.
            world.receive(Buffer.of(new int[COUNT]), 1, 1).join();
            assertThat(Arrays.mismatch(data, Clusters.pattern(COUNT, 0))).isEqualTo(-1);
          }
        });
  }

  /**
   * Returns once the loop has sent what the operation causes, and will not poll until the latch
   * opens.
   */
  private static void holdLoopAfter(Communicator world, Runnable operation, CountDownLatch latch)
      throws InterruptedException {
    EventLoop loop = world.members.job.loop;
    CountDownLatch held = new CountDownLatch(1);
    loop.runCallback(
        () -> {
          operation.run();
          // Tasks run in order, so a few hops let the operation's own messages go first.
          Runnable hold =
              () -> {
                held.countDown();
                Uninterruptibly.await(latch::await);
              };
          for (int hop = 0; hop < 4; hop++) {
            Runnable next = hold;
            hold = () -> loop.execute(next);
          }
          hold.run();
        });
    held.await();
  }
}
