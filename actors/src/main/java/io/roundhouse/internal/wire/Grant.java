package io.roundhouse.internal.wire;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * A receiver's request for one chunk of a matched message, with the slot to put it in. The chunk
 * starts with a copy of its grant, so it carries its message's id and its offset. There, a length
 * of 0 says that the sender has given the message up.
 *
 * <pre>0 kind | 4 slot | 8 message | 16 offset | 24 length</pre>
 */
public record Grant(long message, long offset, int length, int slot) implements OutgoingFrame {
  /** Where a chunk's payload starts in its slot: a cache line in. */
  public static final int CHUNK_HEADER_BYTES = 64;

  private static final long SLOT = 4;
  private static final long MESSAGE = 8;
  private static final long OFFSET = 16;
  private static final int LENGTH = 24;

  public static Grant read(MemorySegment memory, long at) {
    return new Grant(
        memory.get(JAVA_LONG_UNALIGNED, at + MESSAGE),
        memory.get(JAVA_LONG_UNALIGNED, at + OFFSET),
        memory.get(JAVA_INT_UNALIGNED, at + LENGTH),
        memory.get(JAVA_INT_UNALIGNED, at + SLOT));
  }

  public Grant refused() {
    return new Grant(message, offset, 0, slot);
  }

  @Override
  public boolean endsWithItsLink() {
    return true;
  }

  @Override
  public int frameBytes() {
    return LENGTH + Integer.BYTES;
  }

  @Override
  public void writeTo(MemorySegment memory, long at) {
    memory.set(JAVA_BYTE, at, Frames.GRANT);
    memory.set(JAVA_INT_UNALIGNED, at + SLOT, slot);
    memory.set(JAVA_LONG_UNALIGNED, at + MESSAGE, message);
    memory.set(JAVA_LONG_UNALIGNED, at + OFFSET, offset);
    memory.set(JAVA_INT_UNALIGNED, at + LENGTH, length);
  }
}
