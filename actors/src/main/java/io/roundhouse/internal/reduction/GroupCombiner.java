package io.roundhouse.internal.reduction;

import io.roundhouse.internal.memory.Combiner;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.memory.Workspace;
import java.lang.foreign.MemorySegment;

/** Feeds a function with runs of whole groups, all in native memory, and a separate result. */
record GroupCombiner(int unitBytes, boolean commutative, GroupFunction function)
    implements Combiner {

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
    Workspace workspace = Workspace.current();
    MemorySegment mine = workspace.first();
    MemorySegment result = workspace.third();
    int longestRun = longestRun(unitBytes);
    for (long done = 0; done < length; done += longestRun) {
      long step = Math.min(longestRun, length - done);
      operand.read(operandOffset + done, mine, 0, step);
      if (arrivedIsLeft) {
        function.apply(arrived, arrivedOffset + done, mine, 0, result, step);
      } else {
        function.apply(mine, 0, arrived, arrivedOffset + done, result, step);
      }
      target.write(targetOffset + done, result, 0, step);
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
    stageLeft(this, left, leftOffset, right, rightOffset, target, targetOffset, length);
  }

  /** Combines two spans by passing the left one through native memory. */
  static void stageLeft(
      Combiner combiner,
      Span left,
      long leftOffset,
      Span right,
      long rightOffset,
      Span target,
      long targetOffset,
      long length) {
    MemorySegment block = Workspace.current().second();
    int longestRun = longestRun(combiner.unitBytes());
    for (long done = 0; done < length; done += longestRun) {
      long step = Math.min(longestRun, length - done);
      left.read(leftOffset + done, block, 0, step);
      combiner.combine(
          block, 0, right, rightOffset + done, target, targetOffset + done, step, true);
    }
  }

  private static int longestRun(int unitBytes) {
    return Workspace.BLOCK_BYTES / unitBytes * unitBytes;
  }
}
