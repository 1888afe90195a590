package io.roundhouse.toolkit;

import io.roundhouse.Communicator;
import java.util.Arrays;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** A random grid and its serial reference, in which an element's value is its place plus one. */
@SuppressWarnings("ArrayRecordComponent")
record Sample(long[] shape, boolean[] periodic, int undivided, int ghosts, int components) {
  static final int UNSET = -1;

  static Sample draw(Random random) {
    long[] shape = new long[random.nextInt(1, 4)];
    Arrays.setAll(shape, _ -> random.nextInt(1, random.nextBoolean() ? 5 : 60 / shape.length));
    return new Sample(shape, new boolean[0], 0, 0, random.nextInt(1, 4)).redrawn(random);
  }

  /** The same cells, laid out in another way. */
  Sample redrawn(Random random) {
    boolean[] wraps = new boolean[shape.length];
    for (int axis = 0; axis < wraps.length; axis++) {
      wraps[axis] = random.nextBoolean();
    }
    return new Sample(shape, wraps, random.nextInt(6), random.nextInt(4), components);
  }

  Domain divide(Communicator ranks) {
    Domain.Builder grid =
        Domain.shape(shape).periodic(periodic).ghosts(ghosts).components(components);
    return (undivided < shape.length ? grid.undivided(undivided) : grid).divide(ranks).join();
  }

  /** Of all grids of ranks that fit; none if the cells are too few. */
  IntStream surfaces(int ranks) {
    return IntStream.range(0, (int) Math.pow(ranks, shape.length))
        .mapToObj(
            code ->
                IntStream.range(0, shape.length)
                    .map(axis -> 1 + code / (int) Math.pow(ranks, axis) % ranks)
                    .toArray())
        .filter(parts -> Arrays.stream(parts).reduce(1, (a, b) -> a * b) == ranks)
        .filter(parts -> IntStream.range(0, parts.length).allMatch(axis -> fits(axis, parts[axis])))
        .mapToInt(this::surface);
  }

  int surface(int[] parts) {
    return IntStream.range(0, parts.length)
        .map(axis -> (int) (parts[axis] * cells() / shape[axis]))
        .sum();
  }

  int[] whole() {
    return IntStream.rangeClosed(1, (int) cells() * components).toArray();
  }

  /** A rank's array, with those ghosts filled that lie outside along at most so many axes. */
  int[] expected(Domain domain, int mostAxesOutside) {
    int[] array = new int[domain.length()];
    forEachHeldCell(
        domain,
        (cell, index) -> {
          long place = 0;
          int outside = 0;
          for (int axis = 0; axis < cell.length; axis++) {
            long position = domain.offset()[axis] + cell[axis];
            outside += cell[axis] < 0 || cell[axis] >= domain.extent()[axis] ? 1 : 0;
            outside += periodic[axis] || (position >= 0 && position < shape[axis]) ? 0 : 100;
            place = place * shape[axis] + Math.floorMod(position, shape[axis]);
          }
          for (int i = 0; i < components; i++) {
            array[index + i] = outside > mostAxesOutside ? UNSET : (int) place * components + i + 1;
          }
        });
    return array;
  }

  void forEachHeldCell(Domain domain, BiConsumer<int[], Integer> action) {
    int[] extent = domain.extent();
    for (int index = 0; index < domain.length(); index += components) {
      int[] cell = new int[extent.length];
      for (int axis = cell.length - 1, rest = index / components; axis >= 0; axis--) {
        cell[axis] = rest % (extent[axis] + 2 * ghosts) - ghosts;
        rest /= extent[axis] + 2 * ghosts;
      }
      action.accept(cell, index);
    }
  }

  static int[] unset(Domain domain) {
    return IntStream.generate(() -> UNSET).limit(domain.length()).toArray();
  }

  private long cells() {
    return Arrays.stream(shape).reduce(1, (a, b) -> a * b);
  }

  private boolean fits(int axis, int parts) {
    return (parts == 1 && !periodic[axis])
        || ((parts == 1 || axis != undivided) && shape[axis] / parts >= Math.max(1, ghosts));
  }
}
