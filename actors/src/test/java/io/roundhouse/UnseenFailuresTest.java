package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.testkit.LocalCluster;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** What {@code close()} logs of the failures that a program has not looked at. */
class UnseenFailuresTest {
  private static final String UNSEEN = "closes without having looked at this: ";

  private static String logOf(int ranks, LocalCluster.Program program) {
    try (Logs logs = new Logs()) {
      Clusters.of(ranks).run(program);
      return logs.toString();
    }
  }

  private static void awaitEnd(Request<?> request) {
    assertThat(request.await(Duration.ofMinutes(1))).isTrue();
  }

  @Test
  void aFailedCollectiveAThrowingCallbackAndAWaitingReceiveAreLogged() {
    String log =
        logOf(
            2,
            world -> {
              Communicator side = world.duplicate().join();
              awaitEnd(side.allreduce(Buffer.of(new float[10 + world.rank()]), Reduction.SUM));
              awaitEnd(
                  world
                      .barrier()
                      .thenRun(
                          () -> {
                            throw new IllegalStateException("a slip");
                          })
                      .thenRun(() -> {}));
              var _ = world.receive(world.rank(), 7);
            });
    assertThat(log)
        .contains("Rank 0 " + UNSEEN + "allreduce(10 FLOAT, SUM) on world.duplicate failed")
        .containsOnlyOnce(
            "Rank 1 " + UNSEEN + "a callback threw java.lang.IllegalStateException: a slip")
        .contains("at io.roundhouse.UnseenFailuresTest")
        .contains("Rank 1 " + UNSEEN + "receive(source 1, tag 7) on world failed");
  }

  @Test
  void whatWasJoinedHandledOrCancelledIsNot() {
    assertThat(
            logOf(
                1,
                world -> {
                  Supplier<Request<?>> failing = () -> world.receive(0, 0).orTimeout(Duration.ZERO);
                  assertThatThrownBy(failing.get()::join).isInstanceOf(TimedOutException.class);
                  assertThatThrownBy(failing.get().thenRun(() -> {})::join)
                      .isInstanceOf(TimedOutException.class);
                  assertThatThrownBy(Request.all(List.of(failing.get(), failing.get()))::join)
                      .isInstanceOf(TimedOutException.class);
                  awaitEnd(failing.get().handle((_, _) -> 0));
                  awaitEnd(failing.get().whenComplete((_, _) -> {}));
                  Request<?> cancelled = world.receive(0, 0);
                  var _ = cancelled.thenRun(() -> {});
                  cancelled.cancel();
                  var _ = world.nextFailure(Set.of());
                }))
        .doesNotContain(UNSEEN);
  }

  @Test
  void norIsWhatARecoveryGaveUp() {
    assertThat(
            logOf(
                3,
                world -> {
                  world.barrier().handle((_, _) -> 0).join();
                  if (world.rank() == 2) {
                    RecoveryTest.die(world);
                    return;
                  }
                  var _ = world.receive(1 - world.rank(), 0);
                  awaitEnd(world.receive(2, 0));
                  world.revoke();
                  assertThat(world.shrink().join().size()).isEqualTo(2);
                }))
        .doesNotContain(UNSEEN);
  }

  @Test
  void manyFailuresTakeFewLines() {
    String log =
        logOf(
            1,
            world -> {
              for (int tag = 0; tag < 5000; tag++) {
                var _ = world.receive(0, tag);
              }
            });
    assertThat(log.lines().filter(line -> line.contains(UNSEEN))).hasSize(33);
    assertThat(log).contains("4968 more failure(s)");
  }
}
