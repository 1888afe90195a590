package io.roundhouse.internal.wire;

import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.transport.TransportException;

/**
 * What all frames share: byte 0 is the kind. Envelopes and notices have, at byte 8, a sequence
 * number for the pair of ranks, and take effect in that order whichever rail they come on. The
 * other kinds concern one link, and end with it. Numbers are little-endian. A change to any layout
 * in this package must raise the wire version.
 */
public final class Frames {
  public static final byte ENVELOPE = 1;
  public static final byte NOTICE = 2;
  public static final byte GRANTS = 3;
  public static final byte ACKNOWLEDGEMENT = 4;
  public static final byte PING = 5;
  public static final byte PONG = 6;
  public static final byte ADVERTISEMENT = 7;
  public static final byte GREETING = 8;

  static final int SEQUENCE = 8;

  private Frames() {}

  public static boolean isNumbered(byte kind) {
    return kind == ENVELOPE || kind == NOTICE;
  }

  public static long sequence(FrameMemory ring, int frame) {
    return ring.getLong(frame + SEQUENCE);
  }

  static TransportException malformed(String what, String fault) {
    return new TransportException("the peer broke the protocol with " + what + " that " + fault);
  }

  static void requireWhole(String what, int length, long needed) {
    if (needed > length) {
      throw malformed(what, "is cut short");
    }
  }

  static <E extends Enum<E>> E constant(String what, E[] values, int ordinal) {
    if (ordinal < 0 || ordinal >= values.length) {
      throw malformed(
          what,
          "has an unknown %s, %d"
              .formatted(values[0].getDeclaringClass().getSimpleName(), ordinal));
    }
    return values[ordinal];
  }
}
