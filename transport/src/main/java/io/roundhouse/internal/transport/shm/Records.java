package io.roundhouse.internal.transport.shm;

/**
 * The format of a frame ring. A record starts on a cache line and never wraps:
 *
 * <pre>
 * | stamp (32 bits) | length (32 bits) | frame ... | unused up to the next line |
 * </pre>
 *
 * The stamp comes from the record's position, so the reader tells a new header from an old one
 * without a shared tail and without clearing what it has read.
 */
final class Records {
  static final int HEADER_BYTES = 8;

  /** The length of a record that says that the next one is at the start of the ring. */
  static final int WRAP = 0;

  static final int LINE_BYTES = 64;

  private Records() {}

  static long header(long position, int length) {
    return (long) stamp(position) << 32 | length;
  }

  static boolean isHeaderAt(long position, long word) {
    return (int) (word >>> 32) == stamp(position);
  }

  static int length(long header) {
    return (int) header;
  }

  static int recordBytes(int length) {
    return (HEADER_BYTES + length + LINE_BYTES - 1) & -LINE_BYTES;
  }

  /** Never zero, which is what fresh memory holds. */
  private static int stamp(long position) {
    return (int) position | 1;
  }
}
