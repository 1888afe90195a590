package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.roundhouse.HaloPlan.Stencil;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HaloTest {
  private static final int UNTOUCHED = -1;

  /** These rank counts give periodic dimensions of 1, 2 and more ranks. */
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 4, 6})
  void ghostsHoldTheCellsThatTheyStandFor(int ranks) {
    Clusters.of(ranks)
        .run(
            world -> {
              Random random = new Random(ranks);
              for (int trial = 0; trial < 36; trial++) {
                int dimensions = 1 + trial % 3;
                boolean[] periodic = new boolean[dimensions];
                for (int d = 0; d < dimensions; d++) {
                  periodic[d] = trial < 6 || random.nextBoolean();
                }
                int[] ghosts = random.ints(dimensions, trial < 6 ? 1 : 0, 4).toArray();
                try (CartesianCommunicator grid =
                    world.cartesian(new int[dimensions], periodic).join()) {
                  check(grid, ghosts, Stencil.values()[trial % 2]);
                }
              }
            });
  }

  private static void check(CartesianCommunicator grid, int[] ghosts, Stencil stencil) {
    // Tiles are uneven: the one at coordinate c has 3 + c cells.
    int[] interior = IntStream.of(grid.coordinates()).map(c -> 3 + c).toArray();
    HaloPlan plan = grid.halo(interior, ghosts, stencil);
    int cells =
        IntStream.range(0, ghosts.length)
            .map(d -> interior[d] + 2 * ghosts[d])
            .reduce(1, (a, b) -> a * b);
    int[][] arrays = new int[3][cells];
    for (int step : new int[] {0, 1, 3, 4, 5, 6}) {
      int[] array = arrays[step % 3];
      Arrays.setAll(array, cell -> value(grid, ghosts, cell, 0, step));
      plan.exchange(Buffer.of(array)).join();
      int reach = stencil == Stencil.STAR ? 1 : 3;
      assertThat(array)
          .isEqualTo(
              IntStream.range(0, cells).map(c -> value(grid, ghosts, c, reach, step)).toArray());
    }
  }

  /** A cell's global place, if it is a ghost in at most {@code reach} dimensions and exists. */
  private static int value(
      CartesianCommunicator grid, int[] ghosts, int cell, int reach, int step) {
    int value = step;
    int outside = 0;
    for (int d = ghosts.length - 1, rest = cell; d >= 0; d--) {
      int coordinate = grid.coordinates()[d];
      int extent = 3 + coordinate + 2 * ghosts[d];
      int local = rest % extent - ghosts[d];
      rest /= extent;
      outside += local < 0 || local >= 3 + coordinate ? 1 : 0;
      int global = cellsBefore(coordinate) + local;
      int length = cellsBefore(grid.dimensions()[d]);
      if (outside > reach || (!grid.periodic()[d] && (global < 0 || global >= length))) {
        return UNTOUCHED;
      }
      value = 100 * value + Math.floorMod(global, length);
    }
    return value;
  }

  private static int cellsBefore(int coordinate) {
    return IntStream.range(0, coordinate).map(c -> 3 + c).sum();
  }

  @Test
  void memoryAtTheAddressOfFreedMemoryIsBoundAfresh() {
    Clusters.of(1)
        .run(
            world -> {
              HaloPlan plan =
                  world
                      .cartesian(new int[1], new boolean[] {true})
                      .join()
                      .halo(new int[] {1}, 1, Stencil.STAR);
              MemorySegment memory = Arena.ofAuto().allocate(ValueLayout.JAVA_INT, 3);
              for (int value = 1; value <= 2; value++) {
                try (Arena life = Arena.ofShared()) {
                  memory.setAtIndex(ValueLayout.JAVA_INT, 1, value);
                  plan.exchange(Buffer.of(memory.reinterpret(life, null), ElementType.INT)).join();
                  assertThat(memory.toArray(ValueLayout.JAVA_INT)).containsOnly(value);
                }
              }
            });
  }

  @Test
  void wrongSizesAreRefused() {
    Clusters.of(1)
        .run(
            world -> {
              CartesianCommunicator line = world.cartesian(new int[1], new boolean[] {true}).join();
              assertThatIllegalArgumentException()
                  .isThrownBy(() -> line.halo(new int[] {2}, 3, Stencil.STAR))
                  .withMessageContaining("ghost width of 3");
              HaloPlan plan = line.halo(new int[] {4}, 1, Stencil.STAR);
              assertThatIllegalArgumentException()
                  .isThrownBy(() -> plan.exchange(Buffer.of(new int[4])))
                  .withMessageContaining(
                      "must have 6 elements, in the shape [6] that includes the ghosts");
              HaloPlan plane =
                  world
                      .cartesian(new int[2], new boolean[2])
                      .join()
                      .halo(new int[] {4, 8}, 1, Stencil.STAR);
              plane.exchange(Buffer.of(new double[6][10])).join();
              assertThatIllegalArgumentException()
                  .isThrownBy(() -> plane.exchange(Buffer.of(new double[10][6])))
                  .withMessageContaining("must have 6 rows of 10 cells, but it has 10 rows of 6");
            });
  }
}
