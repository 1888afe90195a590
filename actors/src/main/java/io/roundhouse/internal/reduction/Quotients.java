package io.roundhouse.internal.reduction;

import io.roundhouse.ElementType;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.Narrowed;
import io.roundhouse.internal.memory.Span;
import org.jspecify.annotations.Nullable;

/** Divides the left operand by a number, and ignores the right one. It turns sums into averages. */
final class Quotients extends GroupCombiner {
  private final ElementType type;
  private final int divisor;

  Quotients(ElementType type, int divisor) {
    super(
        type.bytes(),
        (left, leftOffset, _, _, result, length) -> {
          for (long at = 0; at < length; at += type.bytes()) {
            double sum = Elements.value(type, Elements.get(type, left, leftOffset + at));
            Elements.set(type, result, at, Elements.round(type, sum / divisor));
          }
        });
    this.type = type;
    this.divisor = divisor;
  }

  @Override
  public void combine(
      Span left,
      long leftOffset,
      Span right,
      long rightOffset,
      Span target,
      long targetOffset,
      long length) {
    if (!left.equals(target) || leftOffset != targetOffset) {
      super.combine(left, leftOffset, right, rightOffset, target, targetOffset, length);
      return;
    }
    if (target instanceof Narrowed) {
      // The rank that has formed a sum must divide the bits that the others have got.
      Span.copy(target, targetOffset, target, targetOffset, length);
      Span floats = target.held();
      long at = 2 * targetOffset;
      new Quotients(ElementType.FLOAT, divisor)
          .combine(floats, at, floats, at, floats, at, 2 * length);
      return;
    }
    target.forEachPiece(
        targetOffset,
        length,
        (part, at, _, bytes) -> {
          if (!(part instanceof Contiguous memory
              && divideInArray(memory.array(), memory.address() + at, bytes))) {
            super.combine(part, at, part, at, part, at, bytes);
          }
        });
  }

  private boolean divideInArray(@Nullable Object array, long start, long length) {
    int first = (int) (start / type.bytes());
    int end = first + (int) (length / type.bytes());
    if (start % type.bytes() != 0) {
      return false;
    }
    if (type == ElementType.DOUBLE && array instanceof double[] values) {
      double by = divisor;
      for (int i = first; i < end; i++) {
        values[i] /= by;
      }
      return true;
    }
    if (type == ElementType.FLOAT && array instanceof float[] values) {
      float by = (float) divisor;
      for (int i = first; i < end; i++) {
        values[i] /= by;
      }
      return true;
    }
    return false;
  }
}
