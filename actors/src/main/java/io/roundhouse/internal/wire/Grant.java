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
 * <pre>0 kind | 1 early | 4 slot | 8 message | 16 offset | 24 length | 28 block</pre>
 *
 * @param blockBytes the payload between two flags, or 0 for no flags
 * @param early whether it is the chunk that an {@link Advertisement} asked for
 */
public record Grant(long message, long offset, int length, int slot, int blockBytes, boolean early)
    implements OutgoingFrame {
  private static final String NAME = "a grant";
  private static final long EARLY = 1;
  private static final long SLOT = 4;
  private static final long MESSAGE = 8;
  private static final long OFFSET = 16;
  private static final int LENGTH = 24;
  private static final int BLOCK = 28;

  public static Grant read(MemorySegment memory, long at) {
    Frames.requireWhole(NAME, memory, at, BLOCK + Integer.BYTES);
    Grant grant =
        new Grant(
            memory.get(JAVA_LONG_UNALIGNED, at + MESSAGE),
            memory.get(JAVA_LONG_UNALIGNED, at + OFFSET),
            memory.get(JAVA_INT_UNALIGNED, at + LENGTH),
            memory.get(JAVA_INT_UNALIGNED, at + SLOT),
            memory.get(JAVA_INT_UNALIGNED, at + BLOCK),
            memory.get(JAVA_BYTE, at + EARLY) != 0);
    if ((grant.offset | grant.length | grant.slot | grant.blockBytes) < 0) {
      throw Frames.malformed(NAME, "has a negative size, offset or slot");
    }
    return grant;
  }

  public Grant refused() {
    return new Grant(message, offset, 0, slot, 0, early);
  }

  public ChunkLayout layout() {
    return blockBytes == 0 ? ChunkLayout.whole(length) : new ChunkLayout(length, blockBytes);
  }

  @Override
  public boolean endsWithItsLink() {
    return true;
  }

  @Override
  public int frameBytes() {
    return BLOCK + Integer.BYTES;
  }

  @Override
  public void writeTo(MemorySegment memory, long at) {
    memory.set(JAVA_BYTE, at, Frames.GRANT);
    memory.set(JAVA_INT_UNALIGNED, at + SLOT, slot);
    memory.set(JAVA_LONG_UNALIGNED, at + MESSAGE, message);
    memory.set(JAVA_LONG_UNALIGNED, at + OFFSET, offset);
    memory.set(JAVA_INT_UNALIGNED, at + LENGTH, length);
    memory.set(JAVA_INT_UNALIGNED, at + BLOCK, blockBytes);
    memory.set(JAVA_BYTE, at + EARLY, (byte) (early ? 1 : 0));
  }
}
