package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import io.roundhouse.testkit.LocalCluster;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class NullArgumentTest {
  @Test
  void aMissingReductionIsRefusedAtTheCallAndTheRanksStayInStep() {
    LocalCluster.of(2)
        .run(
            world -> {
              Buffer data = Buffer.of(new int[2]);
              CustomCollective nothing = CustomCollective.of("nothing", _ -> {});
              List<ThrowingCallable> calls =
                  List.of(
                      () -> world.allreduce(1.0, null),
                      () -> world.allreduce(data, null),
                      () -> world.persistent().allreduce(data, data, null),
                      () -> world.reduce(data, data, null, 0),
                      () -> world.reduceScatter(data, data, new long[] {1, 1}, null),
                      () -> world.reduceScatterBlock(data, data, null),
                      () -> world.scan(data, data, null),
                      () -> world.exclusiveScan(data, data, null),
                      () -> world.custom(nothing, data, data, null));

              calls.forEach(
                  call ->
                      assertThatNullPointerException()
                          .isThrownBy(call)
                          .withMessage("op must not be null"));
              assertThat(world.allreduce(1, Reduction.SUM).join()).isEqualTo(2);
            });
  }

  @Test
  void aMissingBufferIsNamed() {
    LocalCluster.of(1)
        .run(
            world -> {
              Buffer data = Buffer.of(new int[1]);
              long[] one = {1};
              Map<ThrowingCallable, String> names =
                  Map.of(
                      () -> world.send(null, 0, 0),
                      "data",
                      () -> world.receive(null, 0, 0),
                      "into",
                      () -> world.broadcast(null, 0),
                      "data",
                      () -> world.allreduce(null, data, Reduction.SUM),
                      "send",
                      () -> world.allgather(data, null),
                      "receive",
                      () -> world.gatherv(null, data, one, 0),
                      "send",
                      () -> world.alltoallv(data, null, data, one),
                      "counts",
                      () -> world.alltoallw(null, List.of(data)),
                      "send",
                      () -> Buffer.of((double[]) null),
                      "array",
                      () -> Request.all(null),
                      "requests");
              names.forEach(
                  (call, name) ->
                      assertThatNullPointerException()
                          .isThrownBy(call)
                          .withMessage(name + " must not be null"));
            });
  }
}
