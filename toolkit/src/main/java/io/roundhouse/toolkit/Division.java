package io.roundhouse.toolkit;

import java.util.Comparator;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A grid that is cut into so many parts along each axis. The ranks own them in row-major order.
 *
 * @param parts for each axis but that of the components
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing writes or compares them.
record Division(Region whole, int[] parts) {
  /**
   * The one with the least surface, of those with at most so many parts along each axis. A tie goes
   * to the cuts of earlier axes, whose faces have fewer gaps in memory.
   */
  static Optional<Division> best(Region whole, int ranks, long[] mostParts) {
    return ways(ranks, mostParts, 0)
        .map(parts -> new Division(whole, parts))
        .min(Comparator.comparingDouble(Division::surface));
  }

  /** The first ranks along an axis get the cells that are left over, so rank 0 has the most. */
  Region owned(int rank) {
    long[] from = whole.from().clone();
    long[] to = whole.to().clone();
    for (int axis = parts.length - 1, rest = rank; axis >= 0; rest /= parts[axis--]) {
      int part = rest % parts[axis];
      long least = whole.extent(axis) / parts[axis];
      long leftOver = whole.extent(axis) % parts[axis];
      from[axis] = part * least + Math.min(part, leftOver);
      to[axis] = from[axis] + least + (part < leftOver ? 1 : 0);
    }
    return new Region(from, to);
  }

  Region withGhosts(int rank, int ghosts) {
    Region own = owned(rank);
    return Region.of(
        own.axes(),
        axis -> own.from()[axis] - (axis < parts.length ? ghosts : 0),
        axis -> own.to()[axis] + (axis < parts.length ? ghosts : 0));
  }

  private double surface() {
    double surface = 0;
    for (int axis = 0; axis < parts.length; axis++) {
      long face = whole.elements() / whole.extent(axis);
      surface += (parts[axis] - 1.0) * (double) face;
    }
    return surface;
  }

  private static Stream<int[]> ways(int ranks, long[] mostParts, int axis) {
    if (axis == mostParts.length) {
      return ranks == 1 ? Stream.of(new int[axis]) : Stream.empty();
    }
    return IntStream.iterate((int) Math.min(ranks, mostParts[axis]), n -> n > 0, n -> n - 1)
        .filter(count -> ranks % count == 0)
        .boxed()
        .flatMap(
            count ->
                ways(ranks / count, mostParts, axis + 1)
                    .map(
                        parts -> {
                          parts[axis] = count;
                          return parts;
                        }));
  }
}
