package io.roundhouse.internal.reduction;

import io.roundhouse.internal.memory.Combiner;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.memory.Workspace;
import java.lang.foreign.MemorySegment;

/** Feeds a function with runs of whole groups, all in native memory, and a separate result. */
class GroupCombiner implements Combiner {
  /** Combines {@code length} bytes of whole groups into the start of {@code result}. */
  @FunctionalInterface
  interface GroupFunction {
    void apply(
        MemorySegment left,
        long leftOffset,
        MemorySegment right,
        long rightOffset,
        MemorySegment result,
        long length);
  }

  private final int unitBytes;
  private final GroupFunction function;

  GroupCombiner(int unitBytes, GroupFunction function) {
    this.unitBytes = unitBytes;
    this.function = function;
  }

  @Override
  public final int unitBytes() {
    return unitBytes;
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
    Workspace workspace = Workspace.current();
    MemorySegment mine = workspace.first();
    MemorySegment result = workspace.third();
    int longestRun = Workspace.longestRun(unitBytes);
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
}
