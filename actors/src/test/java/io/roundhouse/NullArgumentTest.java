package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import io.roundhouse.testkit.LocalCluster;
import java.util.List;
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
                  call -> assertThatNullPointerException().isThrownBy(call).withMessage("op"));
              assertThat(world.allreduce(1, Reduction.SUM).join()).isEqualTo(2);
            });
  }
}
