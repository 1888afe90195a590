package io.roundhouse.internal.collective;

import io.roundhouse.ElementType;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.Extent;
import io.roundhouse.internal.memory.Span;
import java.lang.foreign.Arena;
import org.agrona.BitUtil;
import org.jspecify.annotations.Nullable;

/** A collective actor's scratch memory, which it keeps between runs unless that is large. */
final class ScratchMemory {
  /** Up to this it is an array, which costs nothing to free. */
  private static final long MOST_ON_HEAP = 32 << 10;

  private static final long MOST_KEPT = 4 << 20;

  private Span span = Extent.NONE.span();
  private ElementType arrayType = ElementType.BYTE;
  private @Nullable Arena arena;

  Span span() {
    return span;
  }

  /** What has to be allocated before this routine runs. */
  long lacking(Routine routine) {
    long bytes = routine.scratchBytes();
    return span.bytes() < bytes || (arena == null && arrayType != routine.type()) ? bytes : 0;
  }

  void allocate(ElementType type, long bytes) {
    free();
    if (bytes <= MOST_ON_HEAP) {
      span = Contiguous.allocate(type, (int) bytes);
      arrayType = type;
    } else {
      arena = Arena.ofShared();
      span = Span.of(arena.allocate(bytes, BitUtil.CACHE_LINE_LENGTH));
    }
  }

  void onRunEnded() {
    if (span.bytes() > MOST_KEPT) {
      free();
    }
  }

  void free() {
    span = Extent.NONE.span();
    if (arena != null) {
      arena.close();
      arena = null;
    }
  }
}
