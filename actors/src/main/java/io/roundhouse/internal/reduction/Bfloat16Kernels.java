package io.roundhouse.internal.reduction;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.nio.FloatBuffer;

/** The loops over bfloat16, four to a word. They give the bits of {@link Bfloat16#round}. */
final class Bfloat16Kernels {
  private static final Lanes HALVES = Lanes.of(Short.BYTES);
  private static final Lanes FLOATS = Lanes.of(Float.BYTES);
  private static final long INFINITIES = HALVES.repeat(Bfloat16.round(Float.POSITIVE_INFINITY));
  private static final long NANS = HALVES.repeat(Bfloat16.round(Float.NaN));
  private static final long UPPER_HALVES = FLOATS.repeat(0xffff0000L);
  private static final long ONES = FLOATS.repeat(1);
  private static final long BELOW_HALFWAY = FLOATS.repeat(0x7fff);

  /**
   * As floats, an operand fills two rows of the native block: its even and its odd elements. Rows
   * are not a whole page apart, for then loads would wait for unrelated stores.
   */
  private static final int ROW_BYTES = NativeBlock.BYTES / 4;

  private static final int ROW_FLOATS = ROW_BYTES / Float.BYTES;

  /** Combines {@code count} floats from {@code start} on with those two rows further on. */
  @FunctionalInterface
  private interface Arithmetic {
    void apply(FloatBuffer rows, int start, int count);
  }

  private Bfloat16Kernels() {}

  static Kernel<short[]> of(Operation operation) {
    return WordBlocks.onShorts(
        switch (operation) {
          case SUM -> asFloats(Bfloat16Kernels::add);
          case PRODUCT -> asFloats(Bfloat16Kernels::multiply);
          case MIN, MAX -> extreme(operation.reversal());
          case AND, OR, XOR -> throw operation.needsIntegers();
        });
  }

  private static WordBlocks.Loop extreme(long reversal) {
    return (mine, theirs, words) -> {
      if (hasNan(mine, words) || hasNan(theirs, words)) {
        // Both sides get the canonical NaN wherever either has one.
        copyNans(theirs, mine, words);
        copyNans(mine, theirs, words);
        copyNans(theirs, mine, words);
      }
      choose(mine, theirs, words, reversal);
    };
  }

  private static void choose(long[] mine, long[] theirs, int words, long reversal) {
    for (int i = 0; i < words; i++) {
      mine[i] =
          Lanes.select(HALVES.lessAsFloats(mine[i], theirs[i]) ^ reversal, mine[i], theirs[i]);
    }
  }

  private static boolean hasNan(long[] block, int words) {
    long nans = 0;
    for (int i = 0; i < words; i++) {
      nans |= HALVES.nans(block[i], INFINITIES);
    }
    return (nans & HALVES.signs()) != 0;
  }

  /** Puts the canonical NaN in {@code to} wherever {@code from} has any NaN. */
  private static void copyNans(long[] from, long[] to, int words) {
    for (int i = 0; i < words; i++) {
      to[i] = Lanes.select(HALVES.spread(HALVES.nans(from[i], INFINITIES)), NANS, to[i]);
    }
  }

  private static WordBlocks.Loop asFloats(Arithmetic arithmetic) {
    return (mine, theirs, words) -> {
      NativeBlock block = NativeBlock.current();
      MemorySegment rows = block.views().memory();
      widen(mine, rows, 0, words);
      widen(theirs, rows, 2L * ROW_BYTES, words);
      arithmetic.apply(block.floats(), 0, 2 * words);
      arithmetic.apply(block.floats(), ROW_FLOATS, 2 * words);
      round(rows, mine, words);
      if (hasNan(mine, words)) {
        copyNans(mine, mine, words);
      }
    };
  }

  private static void widen(long[] block, MemorySegment rows, long offset, int words) {
    for (int i = 0; i < words; i++) {
      rows.set(JAVA_LONG_UNALIGNED, offset + 8L * i, (block[i] << Short.SIZE) & UPPER_HALVES);
    }
    long odd = offset + ROW_BYTES;
    for (int i = 0; i < words; i++) {
      rows.set(JAVA_LONG_UNALIGNED, odd + 8L * i, block[i] & UPPER_HALVES);
    }
  }

  private static void add(FloatBuffer rows, int start, int count) {
    int end = FloatingViews.bounded(start + count);
    for (int i = FloatingViews.bounded(start); i < end; i++) {
      rows.put(i, rows.get(i) + rows.get(2 * ROW_FLOATS + i));
    }
  }

  private static void multiply(FloatBuffer rows, int start, int count) {
    int end = FloatingViews.bounded(start + count);
    for (int i = FloatingViews.bounded(start); i < end; i++) {
      rows.put(i, rows.get(i) * rows.get(2 * ROW_FLOATS + i));
    }
  }

  private static void round(MemorySegment rows, long[] result, int words) {
    for (int i = 0; i < words; i++) {
      result[i] = round(rows.get(JAVA_LONG_UNALIGNED, 8L * i)) >>> Short.SIZE;
    }
    for (int i = 0; i < words; i++) {
      result[i] |= round(rows.get(JAVA_LONG_UNALIGNED, ROW_BYTES + 8L * i));
    }
  }

  /** Nothing carries into the next float, because a NaN here has a zero lower half. */
  private static long round(long floats) {
    return (floats + BELOW_HALFWAY + ((floats >>> Short.SIZE) & ONES)) & UPPER_HALVES;
  }
}
