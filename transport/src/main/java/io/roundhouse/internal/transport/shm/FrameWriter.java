package io.roundhouse.internal.transport.shm;

import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.transport.Link;
import java.lang.foreign.MemorySegment;

/** The sending end of a frame ring. It reads the peer's released position only when short. */
final class FrameWriter {
  private static final long NOT_WAITING = Long.MAX_VALUE;
  private static final int OWNED_BYTES = 1024;

  private final MemorySegment ring;
  private final FrameMemory words;
  private final FrameMemory released;
  private final long ringBytes;
  private long tail;
  private long limit;

  /** Up to here, free lines have been written to. */
  private long owned;

  private long claimStart;
  private int claimLength;
  private long awaitedLimit = NOT_WAITING;

  FrameWriter(MemorySegment area) {
    ring = Layout.records(area);
    words = new FrameMemory(ring);
    released = new FrameMemory(Layout.releasedPosition(area));
    ringBytes = ring.byteSize();
    limit = ringBytes;
  }

  MemorySegment ring() {
    return ring;
  }

  long claim(int length) {
    int recordBytes = Records.recordBytes(length);
    long untilWrap = ringBytes - offsetOf(tail);
    long start = recordBytes <= untilWrap ? tail : tail + untilWrap;
    long end = start + recordBytes;
    if (end > limit && end > refreshLimit()) {
      awaitedLimit = Math.min(awaitedLimit, end);
      claimLength = 0;
      return Link.NO_ROOM;
    }
    claimStart = start;
    claimLength = length;
    return (long) offsetOf(start) + Records.HEADER_BYTES;
  }

  void post() {
    if (claimLength == 0) {
      throw new IllegalStateException("no frame is claimed");
    }
    long end = claimStart + Records.recordBytes(claimLength);
    // The reader looks there next, and old payload could pass for its header. Clearing it only
    // then leaves the line in the reader's cache.
    if (Records.isHeaderAt(end, words.getAcquire(offsetOf(end)))) {
      words.setRelease(offsetOf(end), 0);
    }
    words.setRelease(offsetOf(claimStart), Records.header(claimStart, claimLength));
    if (claimStart != tail) {
      words.setRelease(offsetOf(tail), Records.header(tail, Records.WRAP));
    }
    tail = end;
    claimLength = 0;
  }

  /**
   * For a burst. It takes the next free lines out of the reader's cache side by side, where each
   * frame would else wait for its own. For a lone frame that costs more than it gains.
   */
  void ownLinesAhead() {
    if (owned - tail < OWNED_BYTES / 4) {
      long end = Math.min(limit, tail + OWNED_BYTES);
      for (owned = Math.max(owned, tail + Records.LINE_BYTES);
          owned < end;
          owned += Records.LINE_BYTES) {
        words.putLong(offsetOf(owned), 0);
      }
    }
  }

  /** True once after a refused claim, when that claim would fit. */
  boolean regainedRoom() {
    if (awaitedLimit == NOT_WAITING || refreshLimit() < awaitedLimit) {
      return false;
    }
    awaitedLimit = NOT_WAITING;
    return true;
  }

  private long refreshLimit() {
    limit = released.getAcquire(0) + ringBytes;
    return limit;
  }

  private int offsetOf(long position) {
    return (int) (position & (ringBytes - 1));
  }
}
