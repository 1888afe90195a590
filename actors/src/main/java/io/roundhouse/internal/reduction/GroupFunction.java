package io.roundhouse.internal.reduction;

import java.lang.foreign.MemorySegment;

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
