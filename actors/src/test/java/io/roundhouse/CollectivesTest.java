package io.roundhouse;

import static io.roundhouse.Clusters.pattern;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CollectivesTest {
  private static final int[] COUNTS = {0, 1, 2, 2048, 2049, 70_001};

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 5})
  void broadcastAndAllreduceMatchASerialReference(int ranks) {
    Clusters.of(ranks)
        .run(
            world -> {
              for (int count : COUNTS) {
                int root = count % ranks;
                int[] data = pattern(count, world.rank());
                int[] sums = new int[count];
                world.allreduce(Buffer.of(data), Buffer.of(sums), Reduction.SUM).join();
                assertThat(sums).isEqualTo(sumOfPatterns(count, ranks));
                world.broadcast(Buffer.of(data), root).join();
                assertThat(data).isEqualTo(pattern(count, root));
                data = pattern(count, world.rank());
                world.allreduce(Buffer.of(data), Reduction.SUM).join();
                assertThat(data).isEqualTo(sums);
              }
              assertThat(world.allreduce(world.rank(), Reduction.MAX).join()).isEqualTo(ranks - 1);
              assertThat(world.allreduce(2L, Reduction.PRODUCT).join()).isEqualTo(1L << ranks);
              assertThat(world.allreduce(0.5, Reduction.SUM).join()).isEqualTo(0.5 * ranks);
              assertThat(world.allreduce(1f + world.rank(), Reduction.MIN).join()).isEqualTo(1f);
            });
  }

  static int[] sumOfPatterns(int count, int ranks) {
    int[] sums = new int[count];
    for (int rank = 0; rank < ranks; rank++) {
      int[] part = pattern(count, rank);
      for (int i = 0; i < count; i++) {
        sums[i] += part[i];
      }
    }
    return sums;
  }

  @Test
  void noRankLeavesABarrierBeforeAllHaveEntered() {
    AtomicInteger entered = new AtomicInteger();
    Clusters.of(3)
        .run(
            world -> {
              for (int round = 1; round <= 50; round++) {
                entered.incrementAndGet();
                world.barrier().join();
                assertThat(entered.get()).isGreaterThanOrEqualTo(3 * round);
              }
            });
  }

  @Test
  void manyCollectivesCanBePendingAtOnce() {
    Clusters.of(3, Clusters.TINY)
        .run(
            world -> {
              List<int[]> data = new ArrayList<>();
              List<Request<Void>> requests = new ArrayList<>();
              for (int i = 0; i < 60; i++) {
                data.add(pattern(i * i, world.rank()));
                requests.add(world.allreduce(Buffer.of(data.get(i)), Reduction.SUM));
              }
              Request.all(requests).join();
              data.forEach(sums -> assertThat(sums).isEqualTo(sumOfPatterns(sums.length, 3)));
            });
  }

  @Test
  void aReductionThatThrowsFailsThatCollectiveOnly() {
    Clusters.of(3)
        .run(
            world -> {
              Reduction broken =
                  Reduction.ofLongs(
                      "broken",
                      (a, b) -> {
                        throw new ArithmeticException("no luck");
                      });
              for (int count : new int[] {1, 50_000}) {
                assertThatThrownBy(world.allreduce(Buffer.of(new long[count]), broken)::join)
                    .isInstanceOf(RoundhouseException.class)
                    .hasMessageContainingAll("allreduce", "no luck");
              }
              assertThat(world.allreduce(1, Reduction.SUM).join()).isEqualTo(3);
            });
  }

  @Test
  void everyRankLearnsWhyALargeCollectiveCouldNotBeSent() {
    Clusters.of(2)
        .run(
            world -> {
              Buffer data = Buffer.of(new long[50_000]);
              if (world.rank() == 0) {
                try (Arena arena = Arena.ofShared()) {
                  data = Buffer.of(arena.allocate(400_000, 8), ElementType.LONG);
                }
              }
              assertThatThrownBy(world.broadcast(data, 0)::join)
                  .hasMessageContaining("could not be read");
              world.barrier().join();
            });
  }

  @Test
  void wrongArgumentsThrowAndUseUpNoTurn() {
    Clusters.of(2)
        .run(
            world -> {
              Buffer data = Buffer.of(new double[10]);
              if (world.rank() == 0) {
                assertThatIllegalArgumentException().isThrownBy(() -> world.broadcast(data, 2));
                assertThatIllegalArgumentException()
                    .isThrownBy(() -> world.allreduce(data, Reduction.XOR));
                assertThatIllegalArgumentException()
                    .isThrownBy(() -> world.allreduce(data, data.slice(0, 9), Reduction.SUM));
                assertThatIllegalArgumentException()
                    .isThrownBy(
                        () -> world.allreduce(data.slice(0, 9), data.slice(1, 9), Reduction.SUM))
                    .withMessageContaining("overlap");
              }
              assertThat(world.allreduce(1, Reduction.SUM).join()).isEqualTo(2);
            });
  }
}
