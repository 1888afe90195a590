package io.roundhouse.internal.reduction;

import io.roundhouse.ElementType;
import io.roundhouse.internal.memory.Combiner;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.Narrowed;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.memory.Workspace;
import java.lang.foreign.MemorySegment;

/**
 * Combines 16-bit elements as floats. A {@link Narrowed} operand or target keeps its full
 * precision, so a sum is rounded only when it travels.
 *
 * @param isRepeated whether other ranks compute the same result from what this one has sent. An
 *     operand is then rounded as they see it, unless it is the target: schedules never send that.
 */
record WideningCombiner(ElementType wire, Combiner onFloats, boolean isRepeated)
    implements Combiner {
  private static final int BLOCK_BYTES = Workspace.BLOCK_BYTES / 2;

  private record Blocks(Span left, Span right) {}

  private static final ThreadLocal<Blocks> BLOCKS =
      ThreadLocal.withInitial(() -> new Blocks(block(), block()));

  @Override
  public int unitBytes() {
    return wire.bytes();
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
    Span theirs = Span.of(arrived);
    if (arrivedIsLeft) {
      combine(theirs, arrivedOffset, operand, operandOffset, target, targetOffset, length);
    } else {
      combine(operand, operandOffset, theirs, arrivedOffset, target, targetOffset, length);
    }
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
    Blocks blocks = BLOCKS.get();
    boolean keepsLeft = keepsPrecision(left, leftOffset, target, targetOffset);
    boolean keepsRight = keepsPrecision(right, rightOffset, target, targetOffset);
    for (long done = 0; done < length; done += BLOCK_BYTES) {
      long step = Math.min(BLOCK_BYTES, length - done);
      load(left, leftOffset + done, keepsLeft, blocks.left, step);
      load(right, rightOffset + done, keepsRight, blocks.right, step);
      onFloats.combine(blocks.left, 0, blocks.right, 0, blocks.right, 0, 2 * step);
      if (target instanceof Narrowed) {
        Span.copy(blocks.right, 0, target.held(), 2 * (targetOffset + done), 2 * step);
      } else {
        Span.copy(new Narrowed(blocks.right, wire), 0, target, targetOffset + done, step);
      }
    }
  }

  @SuppressWarnings("ReferenceEquality") // A run has one span for each region.
  private boolean keepsPrecision(Span operand, long offset, Span target, long targetOffset) {
    return operand instanceof Narrowed
        && (!isRepeated || (operand == target && offset == targetOffset));
  }

  private void load(Span operand, long offset, boolean keepsPrecision, Span block, long length) {
    if (keepsPrecision) {
      Span.copy(operand.held(), 2 * offset, block, 0, 2 * length);
    } else {
      Span.copy(operand, offset, new Narrowed(block, wire), 0, length);
    }
  }

  private static Span block() {
    return Contiguous.allocate(ElementType.FLOAT, 2 * BLOCK_BYTES);
  }
}
