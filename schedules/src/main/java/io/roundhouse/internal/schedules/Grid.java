package io.roundhouse.internal.schedules;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The arithmetic of a process grid in row-major order. */
public final class Grid {
  private static final int MOST_DIMENSIONS = 32;

  private final int[] dimensions;
  private final boolean[] periodic;

  private Grid(int[] dimensions, boolean[] periodic) {
    this.dimensions = dimensions;
    this.periodic = periodic;
  }

  /** Chooses the dimensions that are 0. */
  public static Grid of(int ranks, int[] wanted, boolean[] periodic) {
    if (wanted.length < 1 || wanted.length > MOST_DIMENSIONS) {
      throw new IllegalArgumentException(
          "A grid has 1 to " + MOST_DIMENSIONS + " dimensions, not " + wanted.length);
    }
    if (periodic.length != wanted.length) {
      throw new IllegalArgumentException(
          "There must be %d periodic flags, not %d".formatted(wanted.length, periodic.length));
    }
    int[] dimensions = wanted.clone();
    int rest = ranks;
    for (int extent : dimensions) {
      if (extent < 0 || (extent > 0 && rest % extent != 0)) {
        throw misfit(ranks, wanted);
      }
      rest /= Math.max(1, extent);
    }
    int free = (int) Arrays.stream(dimensions).filter(extent -> extent == 0).count();
    int[] chosen = evenFactors(rest, free, rest);
    if (chosen == null) {
      throw misfit(ranks, wanted);
    }
    for (int dimension = 0, next = 0; dimension < dimensions.length; dimension++) {
      if (dimensions[dimension] == 0) {
        dimensions[dimension] = chosen[next++];
      }
    }
    return new Grid(dimensions, periodic.clone());
  }

  public int[] dimensions() {
    return dimensions.clone();
  }

  public boolean[] periodic() {
    return periodic.clone();
  }

  public int dimensionCount() {
    return dimensions.length;
  }

  /** A {@link PackedList} of each dimension's extent and whether it is periodic. */
  public long packed() {
    return PackedList.of(
        IntStream.range(0, dimensions.length)
            .mapToObj(d -> new long[] {dimensions[d], periodic[d] ? 1 : 0})
            .flatMapToLong(Arrays::stream)
            .toArray());
  }

  public int[] coordinates(int rank) {
    int[] coordinates = new int[dimensions.length];
    for (int d = dimensions.length - 1, rest = rank; d >= 0; rest /= dimensions[d--]) {
      coordinates[d] = rest % dimensions[d];
    }
    return coordinates;
  }

  /** The rank at an offset from another, or {@link Neighbourhood#NONE} past an open edge. */
  public int shifted(int rank, int[] offset) {
    int[] from = coordinates(rank);
    int shifted = 0;
    for (int d = 0; d < dimensions.length; d++) {
      long coordinate = (long) from[d] + offset[d];
      if (!periodic[d] && (coordinate < 0 || coordinate >= dimensions[d])) {
        return Neighbourhood.NONE;
      }
      shifted = shifted * dimensions[d] + Math.floorMod(coordinate, dimensions[d]);
    }
    return shifted;
  }

  /** The grid of some dimensions alone. Without any, it is a single cell. */
  public Grid keeping(boolean[] keep) {
    if (keep.length != dimensions.length) {
      throw new IllegalArgumentException(
          "There must be %d keep flags, not %d".formatted(dimensions.length, keep.length));
    }
    int[] kept = IntStream.range(0, keep.length).filter(d -> keep[d]).toArray();
    if (kept.length == 0) {
      return new Grid(new int[] {1}, new boolean[1]);
    }
    boolean[] wraps = new boolean[kept.length];
    for (int d = 0; d < kept.length; d++) {
      wraps[d] = periodic[kept[d]];
    }
    return new Grid(Arrays.stream(kept).map(d -> dimensions[d]).toArray(), wraps);
  }

  /** The lowest rank that differs from this one only in the kept dimensions. */
  public int firstAlong(boolean[] keep, int rank) {
    int[] offset = coordinates(rank);
    Arrays.setAll(offset, d -> keep[d] ? -offset[d] : 0);
    return shifted(rank, offset);
  }

  public int[] along(int dimension, int steps) {
    int[] offset = new int[dimensions.length];
    offset[dimension] = steps;
    return offset;
  }

  /** For each dimension, one step back and one step forward. */
  public List<int[]> faces() {
    return IntStream.range(0, 2 * dimensions.length)
        .mapToObj(face -> along(face / 2, face % 2 == 0 ? -1 : 1))
        .toList();
  }

  /** The directions come in opposite pairs. */
  public Neighbourhood neighbourhood(int rank, List<int[]> directions) {
    return Neighbourhood.opposing(
        directions.stream().mapToInt(direction -> shifted(rank, direction)).toArray());
  }

  /** Descending factors of at most {@code limit}, the first as small as can be; null if none. */
  private static int @Nullable [] evenFactors(int product, int count, int limit) {
    if (count == 0) {
      return product == 1 ? new int[0] : null;
    }
    for (int first = 1; first <= Math.min(limit, product); first++) {
      int[] rest = product % first == 0 ? evenFactors(product / first, count - 1, first) : null;
      if (rest != null) {
        return IntStream.concat(IntStream.of(first), Arrays.stream(rest)).toArray();
      }
    }
    return null;
  }

  private static IllegalArgumentException misfit(int ranks, int[] dimensions) {
    return new IllegalArgumentException(
        "%d ranks do not make a grid of %s, where 0 means \"choose\""
            .formatted(ranks, Arrays.toString(dimensions)));
  }
}
