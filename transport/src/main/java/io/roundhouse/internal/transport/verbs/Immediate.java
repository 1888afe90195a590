package io.roundhouse.internal.transport.verbs;

import java.nio.ByteOrder;

/**
 * The 32 bits that travel with each write: a kind in the top three, and a value. The value is a
 * frame's length, a chunk's slot, or the low bits of a credit's position in units of 8 bytes.
 */
final class Immediate {
  static final int FRAME = 0;
  static final int CHUNK = 1;
  static final int FRAME_CREDIT = 2;

  private static final int VALUE_BITS = 29;
  private static final int VALUE_MASK = (1 << VALUE_BITS) - 1;
  private static final int POSITION_SHIFT = 3;
  private static final boolean LITTLE_ENDIAN =
      ByteOrder.LITTLE_ENDIAN.equals(ByteOrder.nativeOrder());

  private Immediate() {}

  static int of(int kind, int value) {
    return (kind << VALUE_BITS) | value;
  }

  static int credit(long position) {
    return of(FRAME_CREDIT, (int) (position >>> POSITION_SHIFT) & VALUE_MASK);
  }

  /** Converts to or from the big-endian form that verbs asks for. */
  static int networkOrder(int immediate) {
    return LITTLE_ENDIAN ? Integer.reverseBytes(immediate) : immediate;
  }

  static int kind(int immediate) {
    return immediate >>> VALUE_BITS;
  }

  static int value(int immediate) {
    return immediate & VALUE_MASK;
  }

  /** Restores a credit's high bits: it is at most one ring ahead of the previous credit. */
  static long position(int immediate, long previous) {
    long ahead = (value(immediate) - (previous >>> POSITION_SHIFT)) & VALUE_MASK;
    return previous + (ahead << POSITION_SHIFT);
  }
}
