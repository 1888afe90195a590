package io.roundhouse.internal.wire;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.roundhouse.ElementType;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The frame that announces a message. An eager message's payload follows it, or a zero-copy
 * message's {@link Lease}.
 *
 * <pre>
 *  0 kind | 1 element type | 2 flags | 3 places | 4 source | 8 sequence | 16 context | 24 tag | 32 bytes
 * 40 call | 48 count       (in a collective only)
 * </pre>
 *
 * @param sequence orders it among the pair's frames, and is the message's id
 * @param source the sender's rank in the communicator
 * @param tag the user's tag, or a collective's sequence number
 * @param started whether its first chunk is on its way to an advertised slot
 */
public record Envelope(
    long sequence,
    long context,
    int source,
    long tag,
    ElementType type,
    long bytes,
    boolean eager,
    @Nullable Signature signature,
    boolean started,
    @Nullable Lease lease) {
  static final int LONGEST_HEADER_BYTES = 56;

  private static final String NAME = "an envelope";
  private static final ElementType[] TYPES = ElementType.values();
  private static final long TYPE = 1;
  private static final long FLAGS = 2;
  private static final long PLACES = 3;
  private static final long SOURCE = 4;
  private static final long CONTEXT = 16;
  private static final long TAG = 24;
  private static final long BYTES = 32;
  private static final int CALL = 40;
  private static final int COUNT = 48;
  private static final int EAGER = 1;
  private static final int COLLECTIVE = 2;
  private static final int WITHDRAWN = 4;
  private static final int STARTED = 8;

  public static Envelope read(MemorySegment ring, long frame) {
    Frames.requireWhole(NAME, ring, frame, CALL);
    int flags = ring.get(JAVA_BYTE, frame + FLAGS);
    int places = ring.get(JAVA_BYTE, frame + PLACES);
    long bytes = ring.get(JAVA_LONG_UNALIGNED, frame + BYTES);
    requirePayload(ring, frame, flags, places, bytes);
    return new Envelope(
        Frames.sequence(ring, frame),
        ring.get(JAVA_LONG_UNALIGNED, frame + CONTEXT),
        ring.get(JAVA_INT_UNALIGNED, frame + SOURCE),
        ring.get(JAVA_LONG_UNALIGNED, frame + TAG),
        Frames.constant(NAME, TYPES, ring.get(JAVA_BYTE, frame + TYPE)),
        bytes,
        (flags & EAGER) != 0,
        (flags & COLLECTIVE) == 0
            ? null
            : new Signature(
                ring.get(JAVA_LONG_UNALIGNED, frame + CALL),
                ring.get(JAVA_LONG_UNALIGNED, frame + COUNT)),
        (flags & STARTED) != 0,
        places == 0
            ? null
            : Lease.read(ring, frame + headerBytes((flags & COLLECTIVE) != 0), places));
  }

  private static void requirePayload(
      MemorySegment ring, long frame, int flags, int places, long bytes) {
    if (places < 0 || bytes < 0) {
      throw Frames.malformed(NAME, "has a negative size");
    }
    long payload = frame + headerBytes((flags & COLLECTIVE) != 0);
    Frames.requireWhole(
        NAME,
        ring,
        payload,
        Math.max((flags & EAGER) == 0 ? 0 : bytes, (long) places * Lease.PLACE_BYTES));
  }

  /** Marks a written envelope whose payload could not be read: it only uses up its number. */
  public static void withdraw(MemorySegment ring, long frame) {
    ring.set(JAVA_BYTE, frame + FLAGS, (byte) (ring.get(JAVA_BYTE, frame + FLAGS) | WITHDRAWN));
  }

  public static boolean isWithdrawn(MemorySegment ring, long frame) {
    return (ring.get(JAVA_BYTE, frame + FLAGS) & WITHDRAWN) != 0;
  }

  public boolean isCollective() {
    return signature != null;
  }

  public int headerBytes() {
    return headerBytes(isCollective());
  }

  public int frameBytes() {
    return headerBytes() + (lease == null ? inlineBytes() : lease.bytes());
  }

  private static int headerBytes(boolean collective) {
    return collective ? LONGEST_HEADER_BYTES : CALL;
  }

  /** That of a frame, without reading the rest of it. */
  public static long inlineBytes(MemorySegment ring, long frame) {
    return (ring.get(JAVA_BYTE, frame + FLAGS) & EAGER) == 0
        ? 0
        : ring.get(JAVA_LONG_UNALIGNED, frame + BYTES);
  }

  /** The payload that travels with the envelope. */
  public int inlineBytes() {
    return eager ? (int) bytes : 0;
  }

  public long count() {
    return bytes / type.bytes();
  }

  public void writeTo(MemorySegment ring, long frame) {
    int flags = (eager ? EAGER : 0) | (isCollective() ? COLLECTIVE : 0) | (started ? STARTED : 0);
    int head = Frames.ENVELOPE | type.ordinal() << (8 * TYPE) | flags << (8 * FLAGS);
    if (lease != null) {
      head |= lease.places().size() << (8 * PLACES);
      lease.writeTo(ring, frame + headerBytes());
    }
    ring.set(JAVA_LONG_UNALIGNED, frame, head | (long) source << (8 * SOURCE));
    ring.set(JAVA_LONG_UNALIGNED, frame + Frames.SEQUENCE, sequence);
    ring.set(JAVA_LONG_UNALIGNED, frame + CONTEXT, context);
    ring.set(JAVA_LONG_UNALIGNED, frame + TAG, tag);
    ring.set(JAVA_LONG_UNALIGNED, frame + BYTES, bytes);
    if (signature != null) {
      ring.set(JAVA_LONG_UNALIGNED, frame + CALL, signature.call());
      ring.set(JAVA_LONG_UNALIGNED, frame + COUNT, signature.count());
    }
  }
}
