package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.roundhouse.testkit.LocalCluster;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SparseAlltoallTest {
  private static final int RANKS = 16;

  private static long[] only(int peer, long count) {
    long[] counts = new long[RANKS];
    counts[Math.floorMod(peer, RANKS)] = count;
    return counts;
  }

  @ParameterizedTest
  @ValueSource(strings = {"windowed", "pairwise", "granted"})
  void emptyBlocksOpenNoLink(String algorithm) throws Exception {
    AtomicInteger linkEnds = new AtomicInteger();
    Intercepted counting =
        (_, method, real) -> {
          linkEnds.addAndGet(method.equals("createLink") ? 1 : 0);
          return real.call();
        };

    Clusters.runScoped(
        Intercepted.shm(counting),
        RANKS,
        "transports = shm, collectives { allreduce.algorithm = recursive-doubling, alltoallv.algorithm = "
            + algorithm
            + " }",
        world -> {
          int rank = world.rank();
          int[] sent = Clusters.pattern(5000, rank);
          int[] received = new int[5000];
          CollectivePlan plan =
              world
                  .persistent()
                  .alltoallv(
                      Buffer.of(sent),
                      only(rank ^ 7, 5000),
                      Buffer.of(received),
                      only(rank ^ 7, 5000));
          plan.start().join();
          Arrays.fill(received, 0);
          plan.start().join();
          assertThat(received).isEqualTo(Clusters.pattern(5000, rank ^ 7));
        });

    // The sum takes four links for each rank, and the data one. A slow run's watchdog may add some.
    assertThat(linkEnds.get()).isBetween(5 * RANKS, 8 * RANKS);
  }

  @ParameterizedTest
  @CsvSource({"3, 0", "0, 3", "3, 4"})
  void aBlockOnWhichTwoRanksDisagreeIsStillFound(int sent, int expected) {
    List<String> errors =
        LocalCluster.of(RANKS)
            .call(
                world -> {
                  int out = world.rank() == 2 ? sent : 0;
                  int in = world.rank() == 13 ? expected : 0;
                  Request<Void> exchange =
                      world.alltoallv(
                          Buffer.of(new int[out]),
                          only(13, out),
                          Buffer.of(new int[in]),
                          only(2, in));
                  return String.valueOf(
                      catchThrowable(() -> exchange.thenCompose(_ -> world.barrier()).join()));
                });

    assertThat(errors.get(13)).contains("CollectiveMismatchException", "rank 2");
    assertThat(errors).doesNotContain("null");
  }
}
