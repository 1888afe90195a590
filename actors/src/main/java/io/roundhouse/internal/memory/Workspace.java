package io.roundhouse.internal.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.agrona.BitUtil;

/** A thread's native blocks, for data on its way between layouts. Together they fit an L1 cache. */
public record Workspace(MemorySegment first, MemorySegment second, MemorySegment third) {
  public static final int BLOCK_BYTES = 8192;

  private static final ThreadLocal<Workspace> CURRENT =
      ThreadLocal.withInitial(() -> new Workspace(block(), block(), block()));

  public static Workspace current() {
    return CURRENT.get();
  }

  /** The bytes of as many whole units as fit a block. */
  public static int longestRun(int unitBytes) {
    return BLOCK_BYTES / unitBytes * unitBytes;
  }

  /** Through the first block. */
  void copy(Span source, long sourceOffset, Span target, long targetOffset, long length) {
    for (long done = 0; done < length; done += BLOCK_BYTES) {
      long step = Math.min(BLOCK_BYTES, length - done);
      source.read(sourceOffset + done, first, 0, step);
      target.write(targetOffset + done, first, 0, step);
    }
  }

  private static MemorySegment block() {
    return Arena.ofAuto().allocate(BLOCK_BYTES, BitUtil.CACHE_LINE_LENGTH);
  }
}
