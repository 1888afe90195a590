package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.Case.Spec;
import io.roundhouse.internal.schedules.Operation;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("large")
class ScaleTest {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aHundredThousandTagsMatchInReverseOrder(boolean receivesFirst) {
    int count = 100_000;
    Clusters.of(2)
        .run(
            world -> {
              int[] values = world.rank() == 0 ? Clusters.pattern(count, 1) : new int[count];
              boolean first = receivesFirst == (world.rank() == 1);
              List<Request<?>> pending = new ArrayList<>();
              if (!first) {
                world.barrier().join();
              }
              for (int i = 0; i < count; i++) {
                int tag = first ? i : count - 1 - i;
                Buffer one = Buffer.of(values).slice(tag, 1);
                pending.add(
                    world.rank() == 0
                        ? world.send(one, 1, tag)
                        : world.receive(one, i % 2 == 0 ? 0 : Communicator.ANY_SOURCE, tag));
              }
              if (first) {
                world.barrier().join();
              }
              Request.all(pending).join();
              assertThat(values).isEqualTo(Clusters.pattern(count, 1));
            });
  }

  @Test
  void twoHundredClustersLeaveNoDescriptorThreadOrMapping() throws Exception {
    Clusters.of(2).run(world -> world.barrier().join());
    Leaks leaks = new Leaks();
    for (int i = 0; i < 200; i++) {
      Clusters.of(2, i % 2 == 0 ? "" : "transports = tcp").run(world -> world.barrier().join());
    }
    leaks.assertNone();
  }

  @Test
  void aClusterOf128RanksReducesAndExchanges() {
    Clusters.of(128)
        .run(
            world -> {
              Case.run(world, new Spec(Operation.ALLREDUCE, 2000, 0, false, true));
              Case.run(world, new Spec(Operation.ALLTOALL, 4, 0, false, true));
            });
  }
}
