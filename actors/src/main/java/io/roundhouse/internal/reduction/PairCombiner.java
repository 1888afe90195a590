package io.roundhouse.internal.reduction;

import io.roundhouse.ElementType;
import io.roundhouse.internal.memory.Span;
import java.lang.foreign.MemorySegment;

/** Finds the extreme of pairs of value and location. A tie takes the lower location. */
final class PairCombiner extends GroupCombiner {
  private static final int SHORTEST_KERNEL_RUN = 8;

  private final PairKernel kernel;

  PairCombiner(ElementType type, BuiltIn extreme) {
    super(2 * type.bytes(), pairByPair(type, extreme));
    kernel = new PairKernel(type, extreme);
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
      if (step >= SHORTEST_KERNEL_RUN * unitBytes()) {
        WordBlocks blocks = WordBlocks.current();
        int words = blocks.prepare(step);
        MemorySegment.copy(arrived, from, blocks.theirBytes, 0, step);
        operand.read(at, blocks.myBytes, 0, step);
        if (kernel.apply(blocks.mine, blocks.theirs, words)) {
          target.write(to, blocks.myBytes, 0, step);
          continue;
        }
      }
      super.combine(arrived, from, operand, at, target, to, step, arrivedIsLeft);
    }
  }

  /** Takes short runs, and the blocks that the kernel declines. */
  private static GroupFunction pairByPair(ElementType type, BuiltIn extreme) {
    return (left, leftOffset, right, rightOffset, result, length) -> {
      int width = type.bytes();
      for (long at = 0; at < length; at += 2L * width) {
        long leftValue = Elements.get(type, left, leftOffset + at);
        long rightValue = Elements.get(type, right, rightOffset + at);
        long leftLocation = Elements.get(type, left, leftOffset + at + width);
        long rightLocation = Elements.get(type, right, rightOffset + at + width);
        long value = Elements.apply(type, extreme, leftValue, rightValue);
        long location;
        if (Elements.tie(type, leftValue, rightValue)) {
          location = Elements.apply(type, BuiltIn.MIN, leftLocation, rightLocation);
        } else {
          location = Elements.tie(type, value, leftValue) ? leftLocation : rightLocation;
        }
        Elements.set(type, result, at, value);
        Elements.set(type, result, at + width, location);
      }
    };
  }
}
