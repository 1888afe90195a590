package io.roundhouse;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Cases that other communication libraries have got wrong. */
class KnownFaultsTest {
  @Test
  void anAlltoallvInWhichSomeRanksExchangeNothing() {
    Clusters.of(4)
        .run(
            world -> {
              if (world.rank() % 2 == 0) {
                world.alltoallv(Buffer.empty(), new long[4], Buffer.empty(), new long[4]).join();
              } else {
                long[] counts =
                    world.rank() == 1 ? new long[] {0, 0, 0, 1} : new long[] {0, 1, 0, 0};
                double[] data = {world.rank()};
                world.alltoallv(Buffer.of(data), counts, Buffer.of(data), counts).join();
                assertThat(data).containsExactly(4 - world.rank());
              }
              assertThat(world.allreduce(1, Reduction.SUM).join()).isEqualTo(4);
            });
  }

  @Test
  void anAlltoallvInPlaceInWhichOneRankHasNothing() {
    Clusters.of(5, "collectives.alltoallv.algorithm = pairwise")
        .run(
            world -> {
              for (int idle = 0; idle < 5; idle++) {
                int without = idle;
                long[] counts = new long[5];
                Arrays.setAll(counts, peer -> peer == without || world.rank() == without ? 0 : 1);
                long[] data = new long[world.rank() == idle ? 0 : 4];
                Arrays.fill(data, world.rank());
                world.alltoallv(Buffer.of(data), counts, Buffer.of(data), counts).join();
                assertThat(data)
                    .isEqualTo(
                        LongStream.range(0, 5).filter(peer -> counts[(int) peer] > 0).toArray());
              }
            });
  }

  @Test
  void aProductOfMatricesFoldsInRankOrder() {
    Reduction product =
        Reduction.of(
            "2x2 product",
            ElementType.LONG,
            4,
            (left, right, result) -> {
              for (long at = 0; at < left.byteSize(); at += 32) {
                long[] a = left.asSlice(at, 32).toArray(JAVA_LONG);
                long[] b = right.asSlice(at, 32).toArray(JAVA_LONG);
                result.asSlice(at, 32).copyFrom(MemorySegment.ofArray(times(a, b)));
              }
            });
    Clusters.of(5)
        .run(
            world -> {
              for (int count : new int[] {1, 20_001}) {
                long[] all = new long[4 * count];
                long[] prefix = new long[4 * count];
                Buffer mine = Buffer.of(matrices(world.rank(), count));
                world.allreduce(mine, Buffer.of(all), product).join();
                world.scan(mine, Buffer.of(prefix), product).join();
                assertThat(all).isEqualTo(productOf(5, count));
                assertThat(prefix).isEqualTo(productOf(world.rank() + 1, count));
              }
            });
  }

  private static long[] matrices(int rank, int count) {
    return new Random(rank).longs(4L * count, -9, 10).toArray();
  }

  private static long[] productOf(int ranks, int count) {
    long[] result = matrices(0, count);
    for (int rank = 1; rank < ranks; rank++) {
      long[] next = matrices(rank, count);
      for (int at = 0; at < result.length; at += 4) {
        long[] matrix =
            times(Arrays.copyOfRange(result, at, at + 4), Arrays.copyOfRange(next, at, at + 4));
        System.arraycopy(matrix, 0, result, at, 4);
      }
    }
    return result;
  }

  private static long[] times(long[] a, long[] b) {
    return new long[] {
      a[0] * b[0] + a[1] * b[2], a[0] * b[1] + a[1] * b[3],
      a[2] * b[0] + a[3] * b[2], a[2] * b[1] + a[3] * b[3]
    };
  }

  @Test
  void aFloatingPointSumHasTheSameBitsOnEveryRankWhoeverComesLast() {
    List<List<Integer>> hashes =
        Clusters.of(5)
            .call(
                world -> {
                  Integer[] byLateRank = new Integer[5];
                  for (int late = 0; late < 5; late++) {
                    Thread.sleep(late == world.rank() ? 20 : 0);
                    byLateRank[late] =
                        List.of(sumHash(world, 100), sumHash(world, 90_000)).hashCode();
                  }
                  return List.of(byLateRank);
                });
    assertThat(hashes.stream().flatMap(List::stream).distinct()).hasSize(1);
  }

  private static int sumHash(Communicator world, int count) {
    double[] data =
        new Random(world.rank()).doubles(count, -30, 30).map(x -> x * Math.exp(x)).toArray();
    world.allreduce(Buffer.of(data), Reduction.SUM).join();
    return Arrays.hashCode(data);
  }

  @Test
  void everyElementTypeReduces() {
    Clusters.of(3)
        .run(
            world -> {
              for (ElementType type : ElementType.values()) {
                try (Arena arena = Arena.ofShared()) {
                  // Bytes below 0x40 are finite in every type, and ordered as integers are.
                  MemorySegment data = arena.allocate(80_000, 8).fill((byte) (0x30 + world.rank()));
                  world.allreduce(Buffer.of(data, type), Reduction.MAX).join();
                  assertThat(data.mismatch(arena.allocate(80_000).fill((byte) 0x32))).isEqualTo(-1);
                }
              }
              double[] located = {Math.abs(world.rank() - 1), world.rank()};
              world.allreduce(Buffer.of(located), Reduction.MAX_LOCATION).join();
              assertThat(located).containsExactly(1, 0);
            });
  }

  @Test
  @Tag("large")
  void threeGibibytesAreBroadcastAndReduced() {
    int count = 3 << 27;
    Clusters.of(2)
        .run(
            world -> {
              try (Arena arena = Arena.ofShared()) {
                // One rank on the heap and one off it.
                long[] array = new long[world.rank() == 0 ? count : 0];
                Arrays.setAll(array, i -> i);
                Buffer data =
                    world.rank() == 0
                        ? Buffer.of(array)
                        : Buffer.of(arena.allocate(JAVA_LONG, count), ElementType.LONG);
                world.broadcast(data, 0).join();
                assertThat(countWrong(data.segment(), 1)).isZero();
                world.allreduce(data, Reduction.SUM).join();
                assertThat(countWrong(data.segment(), 2)).isZero();
              }
            });
  }

  private static long countWrong(MemorySegment data, long factor) {
    return LongStream.range(0, data.byteSize() / Long.BYTES)
        .filter(i -> data.getAtIndex(JAVA_LONG, i) != factor * i)
        .count();
  }

  @ParameterizedTest
  @CsvSource({"2, auto", "3, auto", "4, recursive-doubling"})
  void nansHaveTheSameBitsOnEveryRank(int ranks, String algorithm) {
    List<Reduction> reductions =
        List.of(
            Reduction.SUM, Reduction.PRODUCT, Reduction.MIN, Reduction.MAX, Reduction.MIN_LOCATION);
    List<List<Integer>> hashes =
        Clusters.of(ranks, "collectives.allreduce.algorithm = " + algorithm)
            .call(
                world -> {
                  List<Integer> seen = new ArrayList<>();
                  for (int count : new int[] {2, 100, 3000}) {
                    for (Reduction op : reductions) {
                      double[] doubles = new double[count];
                      float[] floats = new float[count];
                      short[] halves = new short[count];
                      Arrays.fill(
                          doubles, Double.longBitsToDouble(0x7ff8_0000_0000_0001L + world.rank()));
                      Arrays.fill(floats, Float.intBitsToFloat(0x7fc0_0001 + world.rank()));
                      Arrays.fill(halves, (short) (0x7fc1 + world.rank()));
                      for (Buffer data :
                          List.of(
                              Buffer.of(doubles),
                              Buffer.of(floats),
                              Buffer.of(halves, ElementType.FLOAT16),
                              Buffer.of(halves.clone(), ElementType.BFLOAT16))) {
                        world.allreduce(data, op).join();
                        seen.add(Arrays.hashCode(data.segment().toArray(ValueLayout.JAVA_BYTE)));
                      }
                    }
                  }
                  return seen;
                });
    assertThat(hashes.stream().distinct()).hasSize(1);
  }
}
