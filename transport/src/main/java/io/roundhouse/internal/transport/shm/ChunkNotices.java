package io.roundhouse.internal.transport.shm;

import java.lang.foreign.MemorySegment;

/**
 * One end of a queue that names the slots that a sender has filled. Each entry is a word: its
 * sequence number, then the slot. It needs no credits, because it has an entry for every slot and a
 * slot is granted again only after its notice was read.
 */
final class ChunkNotices {
  static final int NONE = -1;

  private final MemorySegment entries;
  private final int mask;
  private int sequence = 1;

  ChunkNotices(MemorySegment entries) {
    this.entries = entries;
    mask = (int) (entries.byteSize() / Long.BYTES) - 1;
  }

  void add(int slot) {
    Words.setRelease(entries, offset(), (long) sequence << 32 | slot);
    sequence++;
  }

  /** Returns the next filled slot, or {@link #NONE}. */
  int take() {
    long entry = Words.getAcquire(entries, offset());
    if ((int) (entry >>> 32) != sequence) {
      return NONE;
    }
    sequence++;
    return (int) entry;
  }

  private long offset() {
    return (long) (sequence & mask) * Long.BYTES;
  }
}
