package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What goes wrong in one place fails what it must, and no more. */
class ContainmentTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 50_000})
  void aReductionThatThrowsFailsItsCallAlone(int count) {
    Reduction throwing =
        Reduction.ofLongs(
            "throwing",
            (_, _) -> {
              throw new ArithmeticException("out of range");
            });
    Clusters.of(3)
        .run(
            world -> {
              Request<Integer> before = world.allreduce(1, Reduction.SUM);
              Request<Void> failing = world.allreduce(Buffer.of(new long[count]), throwing);
              Request<Integer> after = world.allreduce(2, Reduction.SUM);
              assertThatThrownBy(failing::join)
                  .isInstanceOf(RoundhouseException.class)
                  .hasMessageContainingAll("allreduce", "ArithmeticException: out of range");
              assertThat(List.of(before.join(), after.join())).containsExactly(3, 6);
            });
  }

  @Test
  void aCallbackThatThrowsFailsItsStageAlone() {
    Clusters.of(2)
        .run(
            world -> {
              Request<Integer> sum = world.allreduce(1, Reduction.SUM);
              Request<Void> failing =
                  sum.thenRun(
                      () -> {
                        throw new StackOverflowError("too deep");
                      });
              assertThatThrownBy(failing::join).hasMessage("too deep");
              assertThat(sum.thenCompose(it -> world.allreduce(it, Reduction.SUM)).join())
                  .isEqualTo(4);
            });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 400_000})
  void anArenaClosedUnderACollectiveFailsThatCall(int count) {
    CountDownLatch closed = new CountDownLatch(1);
    Clusters.of(2)
        .run(
            world -> {
              if (world.rank() == 0) {
                Request<Void> sum;
                try (Arena arena = Arena.ofShared()) {
                  Buffer data = Buffer.of(arena.allocate(8L * count, 8), ElementType.DOUBLE);
                  sum = world.allreduce(data, Reduction.SUM);
                }
                closed.countDown();
                assertThatThrownBy(sum::join).hasMessageContaining("Already closed");
              } else {
                closed.await();
                world
                    .allreduce(Buffer.of(new double[count]), Reduction.SUM)
                    .handle((_, _) -> 0)
                    .join();
              }
              assertThat(world.allreduce(1, Reduction.SUM).join()).isEqualTo(2);
            });
  }

  @Test
  void aFaultInAnActorFailsItsRanksRequestsWithTheCause() throws Exception {
    AtomicBoolean broken = new AtomicBoolean();
    CountDownLatch failed = new CountDownLatch(1);
    Intercepted failingPolls =
        (rank, method, real) -> {
          if (rank == 0 && method.equals("poll") && broken.get()) {
            throw new IllegalStateException("a broken poll");
          }
          return real.call();
        };
    try (Logs logs = new Logs()) {
      Clusters.runScoped(
          Intercepted.shm(failingPolls),
          2,
          "transports = shm",
          world -> {
            world.barrier().join();
            if (world.rank() == 1) {
              failed.await();
              return;
            }
            Buffer large = Buffer.of(new int[100_000]);
            List<Request<?>> pending =
                List.of(
                    world.receive(Buffer.empty(), 1, 0), world.send(large, 1, 0), world.barrier());
            broken.set(true);
            for (Request<?> request : pending) {
              assertThatThrownBy(request::join).hasRootCauseMessage("a broken poll");
            }
            assertThatThrownBy(world.barrier()::join).hasRootCauseMessage("a broken poll");
            failed.countDown();
          });
      assertThat(logs.toString()).containsOnlyOnce("after an internal fault");
    }
  }

  @Test
  void transfersPastTheLimitFailAtOnceAndTheOthersGoOnWaiting() {
    Clusters.of(2, "limits.transfers = 3, messages.unexpected-envelopes = 1")
        .run(
            world -> {
              int peer = 1 - world.rank();
              List<Request<?>> accepted = new ArrayList<>();
              for (int i = 0; i < 4; i++) {
                accepted.add(world.send(Buffer.of(new int[] {i}), peer, 1));
              }
              assertThatThrownBy(world.send(Buffer.empty(), peer, 1)::join)
                  .hasMessageContainingAll(
                      "3 sends to that rank are waiting", "roundhouse.limits.transfers");
              IntStream.range(0, 3)
                  .forEach(
                      _ -> {
                        var _ = world.receive(Buffer.empty(), peer, 2);
                      });
              assertThatThrownBy(world.receive(Buffer.empty(), peer, 2)::join)
                  .hasMessageContainingAll("3 receives are pending", "roundhouse.limits.transfers");
              world.agree(0).join();
              assertThat(accepted.getLast().isDone()).isFalse();
              world.agree(0).join();
            });
  }

  @Test
  void aCollectivePastTheLimitFailsOnEveryRankAndTheRanksStayInStep() {
    CountDownLatch refused = new CountDownLatch(1);
    Clusters.of(2, "limits.collectives = 2")
        .run(
            world -> {
              if (world.rank() == 1) {
                refused.await();
              }
              List<Request<Integer>> sums = new ArrayList<>();
              for (int i = 0; i < 3; i++) {
                sums.add(world.allreduce(i, Reduction.SUM));
                if (world.rank() == 1 && i < 2) {
                  sums.getLast().join();
                }
              }
              refused.countDown();
              assertThatThrownBy(sums.get(2)::join)
                  .hasMessageContainingAll("rank 0 has 2 collectives", "limits.collectives");
              assertThat(List.of(sums.get(0).join(), sums.get(1).join())).containsExactly(0, 2);
              assertThat(world.allreduce(7, Reduction.SUM).join()).isEqualTo(14);
            });
  }

  @Test
  void anActorWhoseSetUpThrowsFailsTheStart() {
    Intercepted noSlots =
        (_, method, real) -> {
          if (method.equals("receiveSlots")) {
            throw new IllegalStateException("no slots");
          }
          return real.call();
        };
    assertThatThrownBy(
            () -> Clusters.runScoped(Intercepted.shm(noSlots), 1, "transports = shm", _ -> {}))
        .hasMessageContaining("an actor failed to start")
        .hasRootCauseMessage("no slots");
  }
}
