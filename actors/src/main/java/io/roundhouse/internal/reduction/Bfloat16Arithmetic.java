package io.roundhouse.internal.reduction;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.roundhouse.ElementType;
import java.lang.foreign.MemorySegment;

/**
 * Sums and products of bfloat16, in passes over a thread's array of floats. Bits become floats by
 * being stored as the one and loaded as the other, for JDK 25 does not vectorise the conversion.
 * Each operand fills two rows of the array, one for each element of a pair.
 */
final class Bfloat16Arithmetic implements Kernel<short[]> {
  private static final int UPPER_HALF = 0xffff0000;
  private static final int MOST_PAIRS = 1024;

  /** Fewer avoid the passes, for C2 does not unroll a loop that it has seen run briefly. */
  private static final int FEWEST_PAIRS = 64;

  /** Rows are not a whole page apart, for then loads would wait for unrelated stores. */
  private static final int ROW = MOST_PAIRS + 80;

  private static final long ROW_BYTES = (long) ROW * Float.BYTES;
  private static final ThreadLocal<float[]> ROWS =
      ThreadLocal.withInitial(() -> new float[4 * ROW]);

  @FunctionalInterface
  private interface Pass {
    void apply(
        float[] rows,
        short[] in,
        short[] out,
        int first,
        int pairs,
        MemorySegment arrived,
        long offset);
  }

  private final BuiltIn operation;

  /** They share one call site, so that C2 inlines none. In one method they can take far longer. */
  private final Pass[] passes;

  /** For SUM or PRODUCT. */
  Bfloat16Arithmetic(BuiltIn operation) {
    this.operation = operation;
    passes =
        new Pass[] {
          (rows, in, _, first, pairs, _, _) -> widenOwn(rows, in, 2L * first, pairs),
          (rows, _, _, _, pairs, arrived, offset) -> widenArrived(rows, arrived, offset, pairs),
          operation == BuiltIn.SUM
              ? (rows, _, _, _, pairs, _, _) -> add(rows, pairs)
              : (rows, _, _, _, pairs, _, _) -> multiply(rows, pairs),
          (rows, _, out, first, pairs, _, _) -> narrow(rows, out, 2L * first, pairs)
        };
  }

  @Override
  public void apply(
      short[] in, short[] out, int first, int count, MemorySegment arrived, long offset) {
    float[] rows = ROWS.get();
    int done = 0;
    for (int pairs;
        (pairs = Math.min(MOST_PAIRS, (count - done) / 2)) >= FEWEST_PAIRS;
        done += 2 * pairs) {
      for (Pass pass : passes) {
        pass.apply(rows, in, out, first + done, pairs, arrived, offset + 2L * done);
      }
    }
    for (; done < count; done++) {
      long theirs = Elements.get(ElementType.BFLOAT16, arrived, offset + 2L * done);
      out[first + done] =
          (short) Elements.apply(ElementType.BFLOAT16, operation, in[first + done], theirs);
    }
  }

  /** A twin of the next, since a loop is vectorised only if it sees one class of segment. */
  private static void widenOwn(float[] rows, short[] in, long offset, int pairs) {
    MemorySegment own = MemorySegment.ofArray(in);
    MemorySegment bits = MemorySegment.ofArray(rows);
    for (int i = 0; i < pairs; i++) {
      int pair = own.get(JAVA_INT_UNALIGNED, offset + 4L * i);
      bits.set(JAVA_INT_UNALIGNED, 4L * i, pair << Short.SIZE);
      bits.set(JAVA_INT_UNALIGNED, ROW_BYTES + 4L * i, pair & UPPER_HALF);
    }
  }

  private static void widenArrived(float[] rows, MemorySegment arrived, long offset, int pairs) {
    MemorySegment bits = MemorySegment.ofArray(rows);
    for (int i = 0; i < pairs; i++) {
      int pair = arrived.get(JAVA_INT_UNALIGNED, offset + 4L * i);
      bits.set(JAVA_INT_UNALIGNED, 2 * ROW_BYTES + 4L * i, pair << Short.SIZE);
      bits.set(JAVA_INT_UNALIGNED, 3 * ROW_BYTES + 4L * i, pair & UPPER_HALF);
    }
  }

  private static void add(float[] rows, int pairs) {
    for (int i = 0; i < pairs; i++) {
      rows[i] += rows[2 * ROW + i];
      rows[ROW + i] += rows[3 * ROW + i];
    }
  }

  private static void multiply(float[] rows, int pairs) {
    for (int i = 0; i < pairs; i++) {
      rows[i] *= rows[2 * ROW + i];
      rows[ROW + i] *= rows[3 * ROW + i];
    }
  }

  private static void narrow(float[] rows, short[] out, long offset, int pairs) {
    MemorySegment result = MemorySegment.ofArray(out);
    MemorySegment bits = MemorySegment.ofArray(rows);
    for (int i = 0; i < pairs; i++) {
      int lower = round(bits.get(JAVA_INT_UNALIGNED, 4L * i));
      int upper = round(bits.get(JAVA_INT_UNALIGNED, ROW_BYTES + 4L * i));
      result.set(JAVA_INT_UNALIGNED, offset + 4L * i, lower >>> Short.SIZE | (upper & UPPER_HALF));
    }
  }

  /** A NaN stays one, because here its lower half is zero. */
  private static int round(int bits) {
    return bits + 0x7fff + (bits >>> Short.SIZE & 1);
  }
}
