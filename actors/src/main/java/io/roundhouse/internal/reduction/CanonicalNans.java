package io.roundhouse.internal.reduction;

import io.roundhouse.ElementType;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.Joined;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.memory.Workspace;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Makes every NaN that a combiner yields the same one. Which of two NaNs an operation keeps depends
 * on the operands' order and on how it was compiled, so ranks that each compute the same sum could
 * differ.
 */
final class CanonicalNans {
  private CanonicalNans() {}

  static void mend(ElementType type, Span target, long offset, long length) {
    if (target instanceof Joined parts) {
      parts.forEachPiece(offset, length, (part, at, _, bytes) -> mend(type, part, at, bytes));
      return;
    }
    if (target instanceof Contiguous memory
        && isFreeOfNans(type, memory.array(), memory.address() + offset, length)) {
      return;
    }
    MemorySegment block = Workspace.current().third();
    for (long done = 0; done < length; done += Workspace.BLOCK_BYTES) {
      long step = Math.min(Workspace.BLOCK_BYTES, length - done);
      target.read(offset + done, block, 0, step);
      if (mend(type, block, (int) step)) {
        target.write(offset + done, block, 0, step);
      }
    }
  }

  private static boolean mend(ElementType type, MemorySegment block, int length) {
    int width = type.bytes();
    long magnitude = -1L >>> (Long.SIZE + 1 - Byte.SIZE * width);
    long infinity = Elements.round(type, Double.POSITIVE_INFINITY);
    boolean changed = false;
    for (int at = 0; at < length; at += width) {
      if ((Elements.get(type, block, at) & magnitude) > infinity) {
        Elements.set(type, block, at, Elements.round(type, Double.NaN));
        changed = true;
      }
    }
    return changed;
  }

  /**
   * A quick look that may answer no wrongly. A sum keeps a NaN, and saves most of the comparisons.
   */
  private static boolean isFreeOfNans(
      ElementType type, @Nullable Object array, long start, long length) {
    int at = (int) (start / type.bytes());
    int end = at + (int) (length / type.bytes());
    if (start % type.bytes() != 0) {
      return false;
    }
    if (type == ElementType.DOUBLE && array instanceof double[] values) {
      while (at + 4 <= end
          && !Double.isNaN((values[at] + values[at + 1]) + (values[at + 2] + values[at + 3]))) {
        at += 4;
      }
      while (at < end && !Double.isNaN(values[at])) {
        at++;
      }
    } else if (type == ElementType.FLOAT && array instanceof float[] values) {
      while (at + 4 <= end
          && !Float.isNaN((values[at] + values[at + 1]) + (values[at + 2] + values[at + 3]))) {
        at += 4;
      }
      while (at < end && !Float.isNaN(values[at])) {
        at++;
      }
    } else if (type.bytes() == Short.BYTES && array instanceof short[] values) {
      long infinity = Elements.round(type, Double.POSITIVE_INFINITY);
      while (at < end && (values[at] & Short.MAX_VALUE) <= infinity) {
        at++;
      }
    }
    return at == end;
  }
}
