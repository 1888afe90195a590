package io.roundhouse.internal.schedules;

import java.util.Arrays;
import java.util.stream.IntStream;

/** The lengths of blocks that lie packed in order, in units. */
public final class Counts {
  private static final Counts EMPTY = new Counts(new long[1]);

  private final long[] offsets;
  private final int hash;

  private Counts(long[] offsets) {
    this.offsets = offsets;
    hash = Arrays.hashCode(offsets);
  }

  /**
   * Copies the counts.
   *
   * @throws IllegalArgumentException if one is negative, or their sum overflows
   */
  public static Counts of(long... counts) {
    if (counts.length == 0) {
      return EMPTY;
    }
    long[] offsets = new long[counts.length + 1];
    for (int index = 0; index < counts.length; index++) {
      long count = counts[index];
      if (count < 0) {
        throw new IllegalArgumentException("Count %d is negative: %d".formatted(index, count));
      }
      if (count > Long.MAX_VALUE - offsets[index]) {
        throw new IllegalArgumentException("Counts 0 to " + index + " add up to 2^63 or more");
      }
      offsets[index + 1] = offsets[index] + count;
    }
    return new Counts(offsets);
  }

  /** The number of blocks. */
  public int size() {
    return offsets.length - 1;
  }

  public long get(int index) {
    return offsets[index + 1] - offsets[index];
  }

  /** Where a block starts; for {@link #size}, where the last one ends. */
  public long offset(int index) {
    return offsets[index];
  }

  public long total() {
    return offsets[size()];
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Counts that
        && hash == that.hash
        && Arrays.equals(offsets, that.offsets);
  }

  @Override
  public int hashCode() {
    return hash;
  }

  @Override
  public String toString() {
    return Arrays.toString(IntStream.range(0, size()).mapToLong(this::get).toArray());
  }
}
