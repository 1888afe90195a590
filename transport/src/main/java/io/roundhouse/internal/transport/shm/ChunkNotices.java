package io.roundhouse.internal.transport.shm;

import io.roundhouse.internal.transport.FrameMemory;
import java.lang.foreign.MemorySegment;

/**
 * One end of a queue that names the slots that a sender has filled. Each entry is a word: its
 * sequence number, then a notice of the slot and of any shuttle that stands in for it. It needs no
 * credits, because it has an entry for every slot and a slot is granted again only after its notice
 * was read.
 */
final class ChunkNotices {
  static final int NONE = -1;
  private static final int SLOT_BITS = 24;

  private final FrameMemory entries;
  private final int mask;
  private int sequence = 1;

  ChunkNotices(MemorySegment entries) {
    this.entries = new FrameMemory(entries);
    mask = (int) (entries.byteSize() / Long.BYTES) - 1;
  }

  static int slot(int notice) {
    return notice & ((1 << SLOT_BITS) - 1);
  }

  /** {@link #NONE} if the chunk is in the slot itself. */
  static int shuttle(int notice) {
    return (notice >> SLOT_BITS) - 1;
  }

  void add(int slot, int shuttle) {
    entries.setRelease(offset(), (long) sequence << 32 | (long) (shuttle + 1) << SLOT_BITS | slot);
    sequence++;
  }

  /** Returns the next notice, or {@link #NONE}. */
  int take() {
    long entry = entries.getAcquire(offset());
    if ((int) (entry >>> 32) != sequence) {
      return NONE;
    }
    sequence++;
    return (int) entry;
  }

  private int offset() {
    return (sequence & mask) * Long.BYTES;
  }
}
