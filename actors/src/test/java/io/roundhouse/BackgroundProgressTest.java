package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BackgroundProgressTest {
  private static final int RANKS = 4;
  private static final int DOUBLES_IN_64_MIB = 8 << 20;

  @ParameterizedTest
  @ValueSource(strings = {"on", "off"})
  void anAllreduceFinishesWithoutAnotherCall(String lending) {
    Clusters.of(RANKS, "progress.lend-threads = " + lending)
        .run(
            world -> {
              // Leaves the loop lent, if it can be, so that its own thread must take it back.
              world.barrier().join();
              double[] data = new double[DOUBLES_IN_64_MIB];
              Arrays.setAll(data, i -> i + (double) world.rank());
              CompletableFuture<Long> wrongSums = new CompletableFuture<>();
              world
                  .allreduce(Buffer.of(data), Reduction.SUM)
                  .thenRun(() -> wrongSums.complete(countWrong(data)));
              assertThat(wrongSums.get()).isZero();
            });
  }

  private static long countWrong(double[] sums) {
    return IntStream.range(0, sums.length).filter(i -> sums[i] != 4.0 * i + 6).count();
  }
}
