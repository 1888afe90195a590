package io.roundhouse.internal.transport.verbs;

import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.transport.PortListener;
import io.roundhouse.internal.transport.ring.RingReader;
import io.roundhouse.internal.transport.ring.RingWriter;
import java.lang.foreign.MemorySegment;

/** A link's ring in each direction, with its credits. */
final class VerbsRing {
  private final Poster sender;
  private final int longest;
  private final MemorySegment outbox;
  private final int outboxKey;
  private final MemorySegment inbox;
  private final RingWriter writer;
  private final RingReader reader;
  private long remoteAddress;
  private int remoteKey;

  /** The send slots that the last claim counts on. */
  private int reservedSlots;

  private boolean awaitsCredit;

  VerbsRing(Poster sender, int longest, Domain.Region out, Domain.Region in) {
    this.sender = sender;
    this.longest = longest;
    outbox = out.memory();
    outboxKey = out.localKey();
    inbox = in.memory();
    writer = new RingWriter(outbox);
    reader = new RingReader(Math.toIntExact(inbox.byteSize()));
  }

  void connect(long address, int key) {
    remoteAddress = address;
    remoteKey = key;
  }

  MemorySegment outbox() {
    return outbox;
  }

  MemorySegment inbox() {
    return inbox;
  }

  long claim(int length) {
    if (length < 1 || length > longest) {
      throw new IllegalArgumentException(
          "a frame has 1 to %d bytes, not %d".formatted(longest, length));
    }
    unreserve();
    long offset = writer.claim(length);
    if (offset == Link.NO_ROOM) {
      awaitsCredit = true;
      return Link.NO_ROOM;
    }
    if (!sender.askForRoom(length)) {
      return Link.NO_ROOM;
    }
    reservedSlots = sender.reserve(length);
    return offset;
  }

  void post() {
    long offset = writer.claimedOffset();
    int length = writer.commit();
    unreserve();
    int immediate = Immediate.of(Immediate.FRAME, length);
    sender.write(
        outbox.address() + offset, outboxKey, remoteAddress + offset, remoteKey, length, immediate);
  }

  private void unreserve() {
    sender.unreserve(reservedSlots);
    reservedSlots = 0;
  }

  void handBack(long position) {
    reader.release(position);
    returnCredit();
  }

  /** A credit that finds the send queue full goes first when a completion frees it. */
  void returnCredit() {
    if (reader.owesCredit() && sender.hasRoom(RingWriter.HEADER_BYTES)) {
      int credit = Immediate.credit(reader.takeCredit());
      // Some adapters mishandle an empty write, so this one overwrites a header that the peer never
      // reads.
      sender.write(
          outbox.address(), outboxKey, remoteAddress, remoteKey, RingWriter.HEADER_BYTES, credit);
    }
  }

  void forEachUnacknowledged(Link.FrameVisitor visitor) {
    writer.forEachUnacknowledged((offset, length, _) -> visitor.visit(outbox, offset, length));
  }

  /** Reports a frame. False means that the peer had no right to send it. */
  boolean onArrival(Link link, int length, PortListener listener) {
    long offset = reader.accept(length);
    if (offset == RingReader.OVERRUN) {
      return false;
    }
    listener.onFrame(link, offset, length, reader.position());
    return true;
  }

  /** Frees the room that a credit covers. False means that the peer cannot have got that far. */
  boolean onCredit(Link link, int immediate, PortListener listener) {
    if (!writer.credit(Immediate.position(immediate, writer.credited()))) {
      return false;
    }
    if (awaitsCredit) {
      awaitsCredit = false;
      listener.onRoom(link);
    }
    return true;
  }
}
