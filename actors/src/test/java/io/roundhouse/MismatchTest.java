package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.function.BiFunction;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MismatchTest {
  /** The last rank is the odd one out. */
  private interface Disagreement extends BiFunction<Communicator, Boolean, Request<?>> {}

  private static Buffer doubles(int count) {
    return Buffer.of(new double[count]);
  }

  @ParameterizedTest
  @CsvSource({"2, false", "5, false", "2, true", "5, true"})
  void everyRankLearnsWhatEachSideCalled(int ranks, boolean onBoard) {
    Clusters.of(ranks, onBoard ? BoardTest.FORCED : "")
        .run(
            world -> {
              expect(
                  world,
                  (on, odd) -> odd ? on.barrier() : on.allreduce(doubles(3), Reduction.SUM),
                  "barrier()",
                  "allreduce(3 DOUBLE, SUM)");
              expect(
                  world,
                  (on, odd) -> on.allreduce(doubles(3), odd ? Reduction.MAX : Reduction.SUM),
                  "MAX",
                  "SUM");
              expect(
                  world,
                  (on, odd) -> on.broadcast(odd ? Buffer.of(new long[3]) : doubles(3), 0),
                  "3 LONG",
                  "3 DOUBLE");
              expect(
                  world,
                  (on, odd) -> on.allreduce(doubles(odd ? 400_000 : 3), Reduction.SUM),
                  "400000 DOUBLE",
                  "3 DOUBLE");
              expect(
                  world,
                  (on, odd) -> on.broadcast(doubles(3), odd ? ranks - 1 : 0),
                  "root 0",
                  "root " + (ranks - 1));
              expect(
                  world,
                  (on, odd) -> {
                    Buffer data = doubles(ranks);
                    return on.alltoall(data, odd ? data : doubles(ranks));
                  },
                  "alltoall(1 DOUBLE, in place)",
                  "alltoall(1 DOUBLE)");
              expect(
                  world,
                  (on, odd) -> {
                    Buffer data = doubles(ranks);
                    long[] ones = new long[ranks];
                    Arrays.fill(ones, 1);
                    return on.alltoallv(data, ones, odd ? data : doubles(ranks), ones);
                  },
                  "alltoallv(in place)",
                  "alltoallv()");
              expect(
                  world,
                  (on, odd) -> odd ? on.duplicate() : on.split(0, 0),
                  "duplicate()",
                  "split()");
              expect(
                  world,
                  (on, odd) -> on.cartesian(new int[] {0}, new boolean[] {odd}),
                  "periodic [true])");
              assertThat(world.allreduce(1, Reduction.SUM).join()).isEqualTo(ranks);
            });
  }

  @ParameterizedTest
  @CsvSource({"2, false", "3, false", "3, true"})
  void aDisagreementInWhichNobodySendsIsFoundToo(int ranks, boolean onBoard) {
    Clusters.of(ranks, onBoard ? BoardTest.FORCED : "")
        .run(
            world ->
                expect(
                    world,
                    (on, odd) -> on.broadcast(doubles(3), odd ? 0 : ranks - 1),
                    "root 0",
                    "root " + (ranks - 1)));
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 50_000})
  void aBlockOfTheWrongLengthWritesNothing(int count) {
    Clusters.of(2)
        .run(
            world -> {
              double[] received = new double[2 * count];
              double[] ones = new double[2 * count];
              Arrays.fill(ones, 1);
              expect(
                  world,
                  (on, odd) ->
                      odd
                          ? on.alltoallv(
                              Buffer.of(ones),
                              new long[] {2L * count, 0},
                              Buffer.empty(),
                              new long[2])
                          : on.alltoallv(
                              Buffer.empty(),
                              new long[2],
                              Buffer.of(received).slice(0, count),
                              new long[] {0, count}),
                  "rank 1 sends %d DOUBLE where rank 0 expects %d DOUBLE"
                      .formatted(2 * count, count));
              assertThat(received).containsOnly(0);
            });
  }

  /** A rank may finish the call itself, as a root does; then its next call fails. */
  private static void expect(Communicator world, Disagreement call, String... words) {
    try (Communicator on = world.duplicate().join()) {
      world.barrier().join();
      assertThatThrownBy(
              () -> {
                call.apply(on, world.rank() == world.size() - 1).join();
                on.barrier().join();
              })
          .isInstanceOf(CollectiveMismatchException.class)
          .hasMessageContainingAll(words);
      assertThatThrownBy(on.receive(Buffer.empty(), 0, 0)::join)
          .isInstanceOf(CollectiveMismatchException.class);
      world.barrier().join();
    }
  }
}
