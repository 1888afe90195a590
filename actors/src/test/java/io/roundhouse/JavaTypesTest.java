package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Buffers of Java's other types and of several parts, and the reduction that averages. */
class JavaTypesTest {
  /** The same views of a plain array say which elements a view of parts must have. */
  @Test
  void viewsOfPartsHaveTheElementsOfTheSameViewsOfOneArray() {
    Clusters.of(1)
        .run(
            world -> {
              Random random = new Random(1);
              for (int trial = 0; trial < 500; trial++) {
                int[] flat = Clusters.pattern(200, trial);
                List<int[]> rows = new ArrayList<>();
                for (int at = 0; at < flat.length; at += rows.getLast().length) {
                  rows.add(
                      Arrays.copyOfRange(flat, at, Math.min(flat.length, at + random.nextInt(40))));
                }
                Buffer plain = Buffer.of(flat);
                Buffer parts = Buffer.of(rows.toArray(new int[0][]));
                for (int depth = 0; depth < 2 && plain.count() > 20; depth++) {
                  int offset = random.nextInt(10);
                  int length = 1 + random.nextInt(9);
                  int stride = length + random.nextInt(4);
                  long blocks = (plain.count() - offset - length) / stride + 1;
                  plain = plain.strided(offset, blocks, length, stride);
                  parts = parts.strided(offset, blocks, length, stride);
                }
                assertThat(copy(world, parts).ints()).isEqualTo(copy(world, plain).ints());

                Buffer news = Buffer.of(Clusters.pattern((int) plain.count(), -1));
                for (Buffer target : List.of(plain, parts)) {
                  Request.all(List.of(world.receive(target, 0, 0), world.send(news, 0, 0))).join();
                }
                assertThat(rows.stream().flatMapToInt(Arrays::stream).toArray()).isEqualTo(flat);
              }
            });
  }

  private static Message copy(Communicator self, Buffer data) {
    Request<Message> arrival = self.receive(self.rank(), 0);
    self.send(data, self.rank(), 0).join();
    return arrival.join();
  }

  @ParameterizedTest
  @CsvSource({"2, 3, shm", "3, 700, shm", "4, 9000, tcp"})
  void matricesAreReducedInPlaceAndIntoOtherLayouts(int ranks, int columns, String transport) {
    Clusters.of(ranks, "transports = " + transport)
        .run(
            world -> {
              double[][] matrix = new double[7][];
              Arrays.setAll(
                  matrix,
                  row ->
                      IntStream.range(0, columns)
                          .mapToDouble(i -> row * columns + i + 2 * world.rank())
                          .toArray());
              double[] expected =
                  IntStream.range(0, 7 * columns).mapToDouble(i -> i + ranks - 1).toArray();
              double[] flat = new double[expected.length];
              double[][] turned = new double[columns][7];

              world.allreduce(Buffer.of(matrix), Buffer.of(flat), Reduction.AVERAGE).join();
              world.allreduce(Buffer.of(matrix), Buffer.of(turned), Reduction.AVERAGE).join();
              world.allreduce(Buffer.of(matrix), Buffer.of(matrix), Reduction.AVERAGE).join();

              assertThat(flat).isEqualTo(expected);
              assertThat(Arrays.stream(turned).flatMapToDouble(Arrays::stream).toArray())
                  .isEqualTo(expected);
              assertThat(Arrays.stream(matrix).flatMapToDouble(Arrays::stream).toArray())
                  .isEqualTo(expected);
            });
  }

  @Test
  void everyReducingCollectiveAveragesOverTheRanksInItsResult() {
    Clusters.of(4)
        .run(
            world -> {
              int rank = world.rank();
              Buffer mine = Buffer.of(new float[] {2 * rank, 2 * rank, 2 * rank, 2 * rank});
              float[] all = {-1, -1, -1, -1};
              float[] one = new float[1];
              world.exclusiveScan(mine, Buffer.of(all), Reduction.AVERAGE).join();
              assertThat(all).containsOnly(rank - 1);
              world.scan(mine, Buffer.of(all), Reduction.AVERAGE).join();
              assertThat(all).containsOnly(rank);
              world.reduce(mine, Buffer.of(all), Reduction.AVERAGE, 1).join();
              assertThat(all).containsOnly(rank == 1 ? 3 : rank);
              CollectivePlan plan =
                  world.persistent().reduceScatterBlock(mine, Buffer.of(one), Reduction.AVERAGE);
              for (int again = 0; again < 2; again++) {
                plan.start().join();
                assertThat(one).containsOnly(3);
                assertThat(world.allreduce((double) rank, Reduction.AVERAGE).join()).isEqualTo(1.5);
              }
              world
                  .reduceScatter(
                      mine,
                      Buffer.of(all).slice(0, rank == 2 ? 4 : 0),
                      new long[] {0, 0, 4, 0},
                      Reduction.AVERAGE)
                  .join();
              assertThat(all).containsOnly(rank == 0 ? 0 : 3);
              short[] half = {Float.floatToFloat16(rank)};
              world.allreduce(Buffer.of(half, ElementType.FLOAT16), Reduction.AVERAGE).join();
              assertThat(Float.float16ToFloat(half[0])).isEqualTo(1.5f);
              assertThatThrownBy(() -> world.allreduce(1, Reduction.AVERAGE))
                  .hasMessageContaining("floating-point");
            });
  }

  @ParameterizedTest
  @ValueSource(ints = {6, 90_000})
  void charsBooleansAndNioBuffersTravel(int count) {
    Clusters.of(2)
        .run(
            world -> {
              char[] text = (world.rank() == 0 ? "é\uffff" : "..").repeat(count).toCharArray();
              boolean[][] flags = new boolean[2][count];
              flags[world.rank()][count - 2] = true;
              DoubleBuffer numbers =
                  ByteBuffer.allocateDirect(8 * count)
                      .order(ByteOrder.nativeOrder())
                      .asDoubleBuffer()
                      .put(1)
                      .put(2)
                      .position(1);
              IntBuffer onHeap = IntBuffer.wrap(new int[] {1, 2, 3}, 1, 1);

              Request.all(
                      List.of(
                          world.broadcast(Buffer.of(text), 0),
                          world.allreduce(Buffer.of(flags).strided(0, count, 1, 2), Reduction.OR),
                          world.allreduce(Buffer.of(numbers), Reduction.SUM),
                          world.allreduce(Buffer.of(onHeap), Reduction.SUM)))
                  .join();

              assertThat(new String(text)).isEqualTo("é\uffff".repeat(count));
              assertThat(IntStream.range(0, 2 * count).filter(i -> flags[i / count][i % count]))
                  .containsExactly(count - 2, 2 * count - 2);
              assertThat(List.of(numbers.get(0), numbers.get(1))).containsExactly(1.0, 4.0);
              assertThat(onHeap.array()).containsExactly(1, 4, 3);
            });
  }

  @Test
  void refusesWhatWouldGoWrongSilently() {
    ByteOrder foreign =
        ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN
            ? ByteOrder.LITTLE_ENDIAN
            : ByteOrder.BIG_ENDIAN;
    assertThatThrownBy(() -> Buffer.of(ByteBuffer.allocate(8).order(foreign).asDoubleBuffer()))
        .hasMessageContaining("nativeOrder");
    assertThatThrownBy(() -> Buffer.of(ByteBuffer.allocate(8).order(foreign), ElementType.INT))
        .hasMessageContaining("nativeOrder");
    assertThatThrownBy(() -> Buffer.of(CharBuffer.wrap("text")))
        .isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> Buffer.of(new int[2][])).hasMessage("row 0");
    assertThatThrownBy(() -> Buffer.concat(List.of(Buffer.of(new int[1]), Buffer.of(new float[1]))))
        .hasMessageContaining("same type");
    Clusters.of(1)
        .run(
            world -> {
              Buffer line = Buffer.of(new int[10]);
              Buffer twice = Buffer.concat(List.of(line.slice(4, 3), line.slice(0, 5)));
              Buffer woven =
                  Buffer.concat(List.of(line.strided(1, 2, 1, 2), line.strided(0, 2, 1, 2)));
              assertThatThrownBy(() -> world.receive(twice, 0, 0)).hasMessageContaining("overlap");
              assertThatThrownBy(() -> world.allreduce(woven, line.slice(3, 4), Reduction.SUM))
                  .hasMessageContaining("overlap");
              world.allreduce(line.slice(4, 4), woven, Reduction.SUM).join();
              assertThat(copy(world, twice).ints()).hasSize(8);
            });
  }

  @Test
  void aRanksOwnSliceMeansInPlace() {
    Clusters.of(3)
        .run(
            world -> {
              int rank = world.rank();
              for (long[] counts : List.of(new long[] {2, 2, 2}, new long[] {1, 3, 2})) {
                boolean even = counts[0] == 2;
                int start = (int) Arrays.stream(counts).limit(rank).sum();
                int[] values = new int[6];
                Buffer whole = Buffer.of(values);
                Buffer own = whole.slice(start, counts[rank]);
                Runnable fill =
                    () ->
                        Arrays.setAll(
                            values, i -> i >= start && i < start + counts[rank] ? i + 1 : 0);

                fill.run();
                (even ? world.allgather(own, whole) : world.allgatherv(own, whole, counts)).join();
                assertThat(values).containsExactly(1, 2, 3, 4, 5, 6);
                fill.run();
                int[] ownOnly = values.clone();
                (even ? world.gather(own, whole, 1) : world.gatherv(own, whole, counts, 1)).join();
                assertThat(values).isEqualTo(rank == 1 ? new int[] {1, 2, 3, 4, 5, 6} : ownOnly);
                if (rank != 1) {
                  Arrays.fill(values, 0);
                }
                (even ? world.scatter(whole, own, 1) : world.scatterv(whole, counts, own, 1))
                    .join();
                assertThat(values).isEqualTo(rank == 1 ? new int[] {1, 2, 3, 4, 5, 6} : ownOnly);
              }
              Buffer whole = Buffer.of(new int[3]);
              assertThatThrownBy(() -> world.allgather(whole.slice((rank + 1) % 3, 1), whole))
                  .hasMessageContaining("overlap");
            });
  }

  @Test
  void subsetsHostsRowsAndColumnsHaveTheRightMembers() {
    Clusters.of(6)
        .run(
            world -> {
              int rank = world.rank();
              assertThat(world.subset(rank % 3 > 0).join().map(JavaTypesTest::members))
                  .isEqualTo(Optional.of(List.of(1, 2, 4, 5)).filter(_ -> rank % 3 > 0));
              assertThat(members(world.splitByHost().join())).containsExactly(0, 1, 2, 3, 4, 5);
              CartesianCommunicator grid =
                  world.cartesian(new int[] {2, 3}, new boolean[] {false, true}).join();
              CartesianCommunicator row = grid.subgrid(new boolean[] {false, true}).join();
              assertThat(members(row))
                  .containsExactly(rank / 3 * 3, rank / 3 * 3 + 1, rank / 3 * 3 + 2);
              assertThat(row.periodic()).containsExactly(true);
              assertThat(row.coordinates()).containsExactly(rank % 3);
              assertThat(members(grid.subgrid(new boolean[] {true, false}).join()))
                  .containsExactly(rank % 3, rank % 3 + 3);
              assertThat(members(grid.subgrid(new boolean[2]).join())).containsExactly(rank);
            });
  }

  private static List<Integer> members(Communicator of) {
    int[] ranks = new int[of.size()];
    of.allgather(Buffer.of(new int[] {of.worldRank(of.rank())}), Buffer.of(ranks)).join();
    return Arrays.stream(ranks).boxed().toList();
  }
}
