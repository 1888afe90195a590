package io.roundhouse.internal.reduction;

import io.roundhouse.ElementType;
import io.roundhouse.internal.memory.Combiner;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.Joined;
import io.roundhouse.internal.memory.Span;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Divides the left operand by a number, and ignores the right one. It turns sums into averages. */
final class Quotients implements Combiner {
  private final ElementType type;
  private final int divisor;
  private final Combiner anyLayout;

  Quotients(ElementType type, int divisor) {
    this.type = type;
    this.divisor = divisor;
    anyLayout =
        new GroupCombiner(
            type.bytes(),
            false,
            (left, leftOffset, _, _, result, length) -> {
              for (long at = 0; at < length; at += type.bytes()) {
                double sum = Elements.value(type, Elements.get(type, left, leftOffset + at));
                Elements.set(type, result, at, Elements.round(type, sum / divisor));
              }
            });
  }

  @Override
  public int unitBytes() {
    return type.bytes();
  }

  @Override
  public boolean commutative() {
    return false;
  }

  @Override
  public void combine(
      MemorySegment arrived,
      long arrivedOffset,
      Span operand,
      long operandOffset,
      Span target,
      long targetOffset,
      long length,
      boolean arrivedIsLeft) {
    anyLayout.combine(
        arrived,
        arrivedOffset,
        operand,
        operandOffset,
        target,
        targetOffset,
        length,
        arrivedIsLeft);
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
    if (left.equals(target) && leftOffset == targetOffset) {
      divideInPlace(target, targetOffset, length);
    } else {
      anyLayout.combine(left, leftOffset, right, rightOffset, target, targetOffset, length);
    }
  }

  private void divideInPlace(Span span, long offset, long length) {
    if (span instanceof Joined parts) {
      parts.forEachPiece(offset, length, (part, at, _, bytes) -> divideInPlace(part, at, bytes));
    } else if (!(span instanceof Contiguous memory
        && divideInArray(memory.array(), memory.address() + offset, length))) {
      anyLayout.combine(span, offset, span, offset, span, offset, length);
    }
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
