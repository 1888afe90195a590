package io.roundhouse.internal.transport.ring;

import org.agrona.BitUtil;

/**
 * Where frames lie in a ring. Both ends apply this rule to the same lengths in the same order, so
 * only a frame's length and bytes need to travel.
 *
 * <pre>
 * | header (8) | frame | to a multiple of 8 | header (8) | frame | ... | skipped tail |
 * </pre>
 *
 * A record never wraps: if it does not fit the tail, it starts the next lap. A <em>position</em>
 * counts all bytes used since the start, skipped tails included.
 */
record RingLayout(int capacity) {
  static final int HEADER_BYTES = 8;
  static final int ALIGNMENT = 8;

  RingLayout {
    if (!BitUtil.isPowerOfTwo(capacity)) {
      throw new IllegalArgumentException("a ring of " + capacity + " bytes is not a power of two");
    }
  }

  /** Whether a frame of this length is allowed: its record takes at most a quarter of the ring. */
  boolean admits(int length) {
    return length >= 1 && length <= capacity / 4 - HEADER_BYTES;
  }

  /** Where the record of a frame starts, when the previous one ended at {@code position}. */
  long start(long position, int length) {
    return recordBytes(length) <= capacity - offset(position) ? position : nextLap(position);
  }

  long end(long start, int length) {
    return start + recordBytes(length);
  }

  long nextLap(long position) {
    return position - offset(position) + capacity;
  }

  long offset(long position) {
    return position & (capacity - 1);
  }

  long frameOffset(long start) {
    return offset(start) + HEADER_BYTES;
  }

  private static int recordBytes(int length) {
    return BitUtil.align(HEADER_BYTES + length, ALIGNMENT);
  }
}
