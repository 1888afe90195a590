package io.roundhouse.internal.memory;

import java.lang.foreign.MemorySegment;

/**
 * A reduction applied to one element type. Any thread may call it at any time.
 *
 * <p>Offsets and lengths are in bytes, and lengths are whole units. The target is the same range as
 * an operand, or disjoint from it.
 */
public interface Combiner {
  /** So few bytes are quickest to combine from one array to another. */
  int FEW_BYTES = 256;

  /** The size of the smallest piece that can be combined: an element, or a group of them. */
  int unitBytes();

  /** Combines native staging memory, which is read in place, with {@code operand}. */
  void combine(
      MemorySegment arrived,
      long arrivedOffset,
      Span operand,
      long operandOffset,
      Span target,
      long targetOffset,
      long length,
      boolean arrivedIsLeft);

  /** Combines two spans. Unless a combiner knows better, the left one passes through a block. */
  default void combine(
      Span left,
      long leftOffset,
      Span right,
      long rightOffset,
      Span target,
      long targetOffset,
      long length) {
    // The other form may use the first block and the third.
    MemorySegment block = Workspace.current().second();
    int longestRun = Workspace.longestRun(unitBytes());
    for (long done = 0; done < length; done += longestRun) {
      long step = Math.min(longestRun, length - done);
      left.read(leftOffset + done, block, 0, step);
      combine(block, 0, right, rightOffset + done, target, targetOffset + done, step, true);
    }
  }
}
