package io.roundhouse.internal.wire;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.roundhouse.internal.transport.Slot;
import java.lang.foreign.MemorySegment;

/**
 * The line before a chunk's payload in its slot. A length of 0 says that the sender has given the
 * message up.
 *
 * <pre>0 message | 8 offset | 16 length</pre>
 */
public final class ChunkHeader {
  public static final int BYTES = Slot.HEAD_BYTES;

  private static final int OFFSET = 8;
  private static final int LENGTH = 16;

  private ChunkHeader() {}

  public static void write(MemorySegment slot, Grant grant, int length) {
    slot.set(JAVA_LONG, 0, grant.message());
    slot.set(JAVA_LONG, OFFSET, grant.offset());
    slot.set(JAVA_LONG, LENGTH, length);
  }

  /** Whether the sender has refused this chunk. Throws if the slot holds another one. */
  public static boolean isRefusal(MemorySegment slot, long message, long offset) {
    if (slot.get(JAVA_LONG, 0) != message || slot.get(JAVA_LONG, OFFSET) != offset) {
      throw Frames.malformed("a chunk", "answers another grant");
    }
    return slot.get(JAVA_LONG, LENGTH) == 0;
  }
}
