package io.roundhouse.toolkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.Buffer;
import io.roundhouse.ElementType;
import io.roundhouse.Reduction;
import io.roundhouse.RoundhouseException;
import io.roundhouse.testkit.LocalCluster;
import java.time.Duration;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BucketsTest {
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5, 12})
  void gradientsOfAnySizeAndTypeAreAveragedStepAfterStep(int ranks) {
    LocalCluster.of(ranks)
        .run(
            world -> {
              Random random = new Random(ranks);
              for (long bucketBytes : new long[] {1, 5000, Long.MAX_VALUE}) {
                try (Buckets buckets = Buckets.of(world, Reduction.AVERAGE, bucketBytes)) {
                  for (int step = 0; step < 2; step++) {
                    float[][] floats = new float[random.nextInt(12)][];
                    double[] doubles = new double[random.nextInt(1, 100)];
                    Arrays.fill(doubles, 2 * world.rank());
                    buckets.add(Buffer.of(doubles));
                    for (int layer = 0; layer < floats.length; layer++) {
                      floats[layer] = new float[random.nextInt(1 << random.nextInt(16))];
                      Arrays.fill(floats[layer], layer - 2 * world.rank());
                      buckets.add(
                          Buffer.of(floats[layer])
                              .sentAs(
                                  random.nextBoolean() ? ElementType.FLOAT : ElementType.BFLOAT16));
                    }
                    buckets.finish().orTimeout(Duration.ofMinutes(1)).join();
                    assertThat(doubles).containsOnly(ranks - 1);
                    for (int layer = 0; layer < floats.length; layer++) {
                      float[] expected = new float[floats[layer].length];
                      Arrays.fill(expected, layer - ranks + 1);
                      assertThat(floats[layer]).isEqualTo(expected);
                    }
                  }
                }
              }
            });
  }

  @Test
  void aFullBucketIsReducedBeforeTheFinish() {
    LocalCluster.of(2)
        .run(
            world -> {
              var reduced = new CountDownLatch(1);
              Reduction watched =
                  Reduction.ofLongs(
                      "sum",
                      (a, b) -> {
                        reduced.countDown();
                        return a + b;
                      });
              Buckets buckets = Buckets.of(world, watched, 16);
              long[][] gradients = {{1}, {2}, {3}};
              Arrays.stream(gradients).map(Buffer::of).forEach(buckets::add);
              reduced.await();
              assertThat(gradients[2]).containsExactly(3);
              buckets.finish().join();
              assertThat(gradients).isDeepEqualTo(new long[][] {{2}, {4}, {6}});
            });
  }

  @Test
  void anotherOrderOfGradientsFailsOnAllRanks() {
    LocalCluster.of(3)
        .run(
            world -> {
              Buckets buckets = Buckets.of(world, Reduction.SUM);
              buckets.add(Buffer.of(new float[world.rank() == 1 ? 3 : 5]));
              buckets.add(Buffer.of(new float[world.rank() == 1 ? 5 : 3]));
              assertThatThrownBy(buckets.finish()::join)
                  .isInstanceOf(RoundhouseException.class)
                  .hasMessageContaining("different gradients, or in different orders");
              world.barrier().join();
            });
  }

  @Test
  void aBucketNeedsRoom() {
    LocalCluster.of(1)
        .run(
            world ->
                assertThatIllegalArgumentException()
                    .isThrownBy(() -> Buckets.of(world, Reduction.SUM, 0).close()));
  }
}
