package io.roundhouse.internal.reduction;

import static io.roundhouse.internal.reduction.Bfloat16Kernels.withCanonicalNans;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * Sums and products of bfloat16, in passes over a thread's array of floats. Bits become floats by
 * being stored as the one and loaded as the other, for JDK 25 does not vectorise the conversion.
 * Each operand fills two rows of the array: its even and its odd elements.
 */
final class Bfloat16Arithmetic {
  private static final Lanes FLOATS = Lanes.of(Float.BYTES);
  private static final long UPPER_HALVES = FLOATS.repeat(0xffff0000L);
  private static final long ONES = FLOATS.repeat(1);
  private static final long BELOW_HALFWAY = FLOATS.repeat(0x7fff);

  /** Rows are not a whole page apart, for then loads would wait for unrelated stores. */
  private static final int ROW_BYTES = WordBlocks.BYTES * 5 / 4;

  private static final int ROW_FLOATS = ROW_BYTES / Float.BYTES;

  private static final ThreadLocal<Bfloat16Arithmetic> CURRENT =
      ThreadLocal.withInitial(Bfloat16Arithmetic::new);

  @FunctionalInterface
  private interface Pass {
    void apply(Bfloat16Arithmetic rows, long[] mine, long[] theirs, int words);
  }

  private final float[] floats = new float[4 * ROW_FLOATS];
  private final MemorySegment bits = MemorySegment.ofArray(floats);

  private Bfloat16Arithmetic() {}

  static WordBlocks.Loop sum() {
    return around((rows, _, _, words) -> rows.add(2 * words));
  }

  static WordBlocks.Loop product() {
    return around((rows, _, _, words) -> rows.multiply(2 * words));
  }

  /**
   * All passes share one call site, so that C2 inlines none of them. Compiled into one method, they
   * can take ten times as long.
   */
  private static WordBlocks.Loop around(Pass arithmetic) {
    Pass[] passes = {
      (rows, mine, _, words) -> rows.widen(mine, 0, words),
      (rows, _, theirs, words) -> rows.widen(theirs, 2 * ROW_BYTES, words),
      arithmetic,
      (rows, mine, _, words) -> rows.narrow(mine, words)
    };
    return (mine, theirs, words) -> {
      Bfloat16Arithmetic rows = CURRENT.get();
      for (Pass pass : passes) {
        pass.apply(rows, mine, theirs, words);
      }
    };
  }

  private void widen(long[] block, long offset, int words) {
    for (int i = 0; i < words; i++) {
      long word = block[i];
      bits.set(JAVA_LONG_UNALIGNED, offset + 8L * i, (word << Short.SIZE) & UPPER_HALVES);
      bits.set(JAVA_LONG_UNALIGNED, offset + ROW_BYTES + 8L * i, word & UPPER_HALVES);
    }
  }

  private void add(int count) {
    for (int i = 0; i < count; i++) {
      floats[i] += floats[2 * ROW_FLOATS + i];
      floats[ROW_FLOATS + i] += floats[3 * ROW_FLOATS + i];
    }
  }

  private void multiply(int count) {
    for (int i = 0; i < count; i++) {
      floats[i] *= floats[2 * ROW_FLOATS + i];
      floats[ROW_FLOATS + i] *= floats[3 * ROW_FLOATS + i];
    }
  }

  private void narrow(long[] result, int words) {
    for (int i = 0; i < words; i++) {
      long even = round(bits.get(JAVA_LONG_UNALIGNED, 8L * i));
      long odd = round(bits.get(JAVA_LONG_UNALIGNED, ROW_BYTES + 8L * i));
      long word = (even >>> Short.SIZE) | odd;
      result[i] = withCanonicalNans(word, word);
    }
  }

  /** Nothing carries into the next float, because a NaN here has a zero lower half. */
  private static long round(long pair) {
    return (pair + BELOW_HALFWAY + ((pair >>> Short.SIZE) & ONES)) & UPPER_HALVES;
  }
}
