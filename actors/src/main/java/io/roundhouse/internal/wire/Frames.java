package io.roundhouse.internal.wire;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * What all frames share: byte 0 is the kind. Envelopes and notices have, at byte 8, a sequence
 * number for the pair of ranks, and take effect in that order whichever rail they come on. Grants,
 * advertisements, pings and acknowledgements concern one link, and end with it. Numbers are
 * little-endian.
 */
public final class Frames {
  /** Changes with any layout in this package. Ranks compare it when the job starts. */
  public static final int WIRE_VERSION = 1;

  public static final byte ENVELOPE = 1;
  public static final byte NOTICE = 2;
  public static final byte GRANT = 3;
  public static final byte ACKNOWLEDGEMENT = 4;
  public static final byte PING = 5;
  public static final byte PONG = 6;
  public static final byte ADVERTISEMENT = 7;

  static final long SEQUENCE = 8;

  private Frames() {}

  public static byte kind(MemorySegment ring, long frame) {
    return ring.get(JAVA_BYTE, frame);
  }

  public static boolean isNumbered(byte kind) {
    return kind == ENVELOPE || kind == NOTICE;
  }

  public static long sequence(MemorySegment ring, long frame) {
    return ring.get(JAVA_LONG_UNALIGNED, frame + SEQUENCE);
  }
}
