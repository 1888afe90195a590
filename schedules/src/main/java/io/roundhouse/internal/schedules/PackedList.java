package io.roundhouse.internal.schedules;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A few small numbers in one long, so that ranks can compare them and also name each other's. A
 * list that is too long for that becomes a negative digest.
 */
public final class PackedList {
  private PackedList() {}

  /** After a leading 1, each number plus one stands in Elias's gamma code. None may be negative. */
  public static long of(long... values) {
    long packed = 1;
    for (long value : values) {
      int bits = 2 * (Long.SIZE - Long.numberOfLeadingZeros(value + 1)) - 1;
      if (bits >= Long.numberOfLeadingZeros(packed)) {
        return Digest.of(values) | Long.MIN_VALUE;
      }
      packed = packed << bits | (value + 1);
    }
    return packed;
  }

  /** Empty for a digest. */
  public static Optional<List<Long>> unpack(long packed) {
    if (packed <= 0) {
      return Optional.empty();
    }
    List<Long> values = new ArrayList<>();
    for (int left = Long.SIZE - 1 - Long.numberOfLeadingZeros(packed); left > 0; ) {
      long rest = packed & ((1L << left) - 1);
      left -= 2 * (Long.numberOfLeadingZeros(rest) - (Long.SIZE - left)) + 1;
      values.add((rest >>> left) - 1);
    }
    return Optional.of(values);
  }
}
