package io.roundhouse.internal.wire;

import io.roundhouse.ElementType;
import io.roundhouse.internal.transport.FrameMemory;
import org.jspecify.annotations.Nullable;

/**
 * The frame that announces a message. An eager message's payload follows it. A large message's size
 * does, and then the {@link Lease} of a zero-copy one. So an 8-byte collective fits one cache line.
 *
 * <pre>
 *  0 kind | 1 element type | 2 flags | 3 places | 4 source | 8 sequence | 16 context | 24 tag
 * 32 call | 40 count       (in a collective only)
 * </pre>
 *
 * @param sequence orders it among the pair's frames, and is the message's id
 * @param source the sender's rank in the communicator
 * @param tag the user's tag, or a collective's sequence number
 * @param started whether its first chunk is on its way to an advertised slot
 * @param untyped whether its bytes fit a receive of any type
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
    @Nullable Lease lease,
    boolean untyped)
    implements OutgoingFrame {
  private static final int COLLECTIVE_HEADER_BYTES = 48;
  static final int LONGEST_HEADER_BYTES = COLLECTIVE_HEADER_BYTES + Long.BYTES;

  private static final String NAME = "an envelope";
  private static final ElementType[] TYPES = ElementType.values();
  private static final int TYPE_SHIFT = 8;
  private static final int PLACES_SHIFT = 24;
  private static final int SOURCE_SHIFT = 32;
  private static final int CONTEXT = 16;
  private static final int TAG = 24;

  private static final int CALL = 32;
  private static final int COUNT = 40;
  private static final int EAGER = 1 << 16;
  private static final int COLLECTIVE = 1 << 17;
  private static final int STARTED = 1 << 18;
  private static final int REVOCABLE = 1 << 19;
  private static final int UNTYPED = 1 << 20;

  public static Envelope read(FrameMemory ring, int frame, int length) {
    Frames.requireWhole(NAME, length, CALL);
    long head = head(ring, frame);

    int places = (byte) (head >> PLACES_SHIFT);
    boolean eager = isEager(head);
    int header = headerBytes(head);
    int lease = header + Long.BYTES;
    Frames.requireWhole(NAME, length, eager ? header : lease);
    long bytes = eager ? length - header : ring.getLong(frame + header);
    if ((places | bytes) < 0) {
      throw Frames.malformed(NAME, "has a negative size");
    }

    return new Envelope(
        ring.getLong(frame + Frames.SEQUENCE),
        context(ring, frame),
        source(head),
        tag(ring, frame),
        Frames.constant(NAME, TYPES, (byte) (head >> TYPE_SHIFT)),
        bytes,
        eager,
        header == CALL
            ? null
            : new Signature(ring.getLong(frame + CALL), ring.getLong(frame + COUNT)),
        (head & STARTED) != 0,
        eager || places == 0
            ? null
            : Lease.read(ring, frame + lease, length - lease, places, (head & REVOCABLE) != 0),
        (head & UNTYPED) != 0);
  }

  public boolean isCollective() {
    return signature != null;
  }

  int headerBytes() {
    return signature == null ? CALL : COLLECTIVE_HEADER_BYTES;
  }

  @Override
  public int frameBytes() {
    return headerBytes() + (eager ? (int) bytes : Long.BYTES + (lease == null ? 0 : lease.bytes()));
  }

  /** The payload that travels with the envelope. */
  public int inlineBytes() {
    return eager ? (int) bytes : 0;
  }

  public long count() {
    return bytes / type.bytes();
  }

  /** An eager message's payload is the caller's to write. */
  @Override
  public void writeTo(FrameMemory ring, int frame) {
    long head = eagerHead(type, source, signature != null, untyped) | (started ? STARTED : 0);
    if (!eager) {
      head &= ~EAGER;
      ring.putLong(frame + headerBytes(), bytes);
    }
    if (lease != null) {
      head |= lease.places().size() << PLACES_SHIFT | (lease.revocable() ? REVOCABLE : 0);
      lease.writeTo(ring, frame + headerBytes() + Long.BYTES);
    }
    writeHeader(ring, frame, head, sequence, context, tag, signature);
  }

  // An eager message is written and read where it lies, with no object. The head is its first word.

  public static long eagerHead(ElementType type, int source, boolean collective, boolean untyped) {
    return Frames.ENVELOPE
        | EAGER
        | type.ordinal() << TYPE_SHIFT
        | (collective ? COLLECTIVE : 0)
        | (untyped ? UNTYPED : 0)
        | (long) source << SOURCE_SHIFT;
  }

  public static void writeHeader(
      FrameMemory ring,
      int frame,
      long head,
      long sequence,
      long context,
      long tag,
      @Nullable Signature signature) {
    if (signature != null) {
      ring.putLong(frame + CALL, signature.call());
      ring.putLong(frame + COUNT, signature.count());
    }
    ring.putLongs(frame, head, sequence, context, tag);
  }

  public static long head(FrameMemory ring, int frame) {
    return ring.getLong(frame);
  }

  /** Also checks that the frame holds its header. */
  public static long head(FrameMemory ring, int frame, int length) {
    long head = ring.getLong(frame);
    Frames.requireWhole(NAME, length, headerBytes(head));
    return head;
  }

  public static boolean isEager(long head) {
    return (head & EAGER) != 0;
  }

  public static boolean isCollective(long head) {
    return (head & COLLECTIVE) != 0;
  }

  public static boolean isOfType(long head, ElementType type) {
    return (byte) (head >> TYPE_SHIFT) == type.ordinal();
  }

  public static int source(long head) {
    return (int) (head >> SOURCE_SHIFT);
  }

  public static int headerBytes(long head) {
    return isCollective(head) ? COLLECTIVE_HEADER_BYTES : CALL;
  }

  public static long context(FrameMemory ring, int frame) {
    return ring.getLong(frame + CONTEXT);
  }

  public static long tag(FrameMemory ring, int frame) {
    return ring.getLong(frame + TAG);
  }

  /** Whether a collective's frame has this very signature. */
  public static boolean isSigned(FrameMemory ring, int frame, Signature signature) {
    return ring.getLong(frame + CALL) == signature.call()
        && ring.getLong(frame + COUNT) == signature.count();
  }
}
