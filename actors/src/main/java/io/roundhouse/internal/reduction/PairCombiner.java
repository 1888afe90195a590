package io.roundhouse.internal.reduction;

import io.roundhouse.internal.memory.Combiner;
import io.roundhouse.internal.memory.Span;
import java.lang.foreign.MemorySegment;

/**
 * An extreme with its location, one block at a time.
 *
 * @param serial takes short runs, and the blocks that the kernel declines
 */
record PairCombiner(PairKernel kernel, Combiner serial) implements Combiner {
  private static final int SHORTEST_KERNEL_RUN = 8;

  @Override
  public int unitBytes() {
    return serial.unitBytes();
  }

  @Override
  public boolean commutative() {
    return true;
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
    for (long done = 0; done < length; done += WordBlocks.BYTES) {
      int step = (int) Math.min(WordBlocks.BYTES, length - done);
      long from = arrivedOffset + done;
      long at = operandOffset + done;
      long to = targetOffset + done;
      if (isLong(step)) {
        WordBlocks blocks = WordBlocks.current();
        int words = blocks.prepare(step);
        MemorySegment.copy(arrived, from, blocks.theirBytes, 0, step);
        operand.read(at, blocks.myBytes, 0, step);
        if (kernel.apply(blocks.mine, blocks.theirs, words)) {
          target.write(to, blocks.myBytes, 0, step);
          continue;
        }
      }
      serial.combine(arrived, from, operand, at, target, to, step, arrivedIsLeft);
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
    GroupCombiner.stageLeft(
        this, left, leftOffset, right, rightOffset, target, targetOffset, length);
  }

  private boolean isLong(int bytes) {
    return bytes >= SHORTEST_KERNEL_RUN * unitBytes();
  }
}
