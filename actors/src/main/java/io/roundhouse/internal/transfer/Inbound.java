package io.roundhouse.internal.transfer;

import io.roundhouse.ElementType;
import io.roundhouse.Status;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.Extent;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Signature;
import org.jspecify.annotations.Nullable;

/** A receive. */
public final class Inbound extends Wanted {
  public static final long NO_TURN = -1;

  private static final int HAS_BUFFER = -1;
  private static final Sink NOWHERE = new Sink(Extent.NONE);

  /** How much it may allocate for its message. */
  private final int mostBytes;

  private Sink sink;
  private boolean untyped;

  /** Its place in the order of turns, or {@link #NO_TURN}. */
  private long turn = NO_TURN;

  public Inbound(
      Group group,
      int source,
      long tag,
      Sink sink,
      @Nullable Call call,
      Outcome<? super Status> outcome) {
    super(group, source, tag, call, outcome);
    this.sink = sink;
    mostBytes = HAS_BUFFER;
  }

  /** A receive that allocates an array for its message, once that has matched. */
  public Inbound(Group group, int source, int tag, int mostBytes, Outcome<? super Status> outcome) {
    super(group, source, tag, null, outcome);
    sink = NOWHERE;
    this.mostBytes = mostBytes;
  }

  public Sink sink() {
    return sink;
  }

  /** Makes it part of an all-to-all whose senders take turns. */
  public void takeTurn(long place) {
    turn = place;
  }

  /** Call it before it starts. It then takes the bytes of a message of any type. */
  public void makeUntyped() {
    untyped = true;
  }

  public long turn() {
    return turn;
  }

  /** Call it once, when a message has matched. Says why that cannot be received, if it cannot. */
  public @Nullable Fault objection(Envelope message) {
    if (mostBytes != HAS_BUFFER) {
      return allocateFor(message);
    }
    Extent target = sink.target;
    Signature signature = message.signature();
    boolean typeFits = message.type() == target.type() || message.bytes() == 0;
    if (call != null && signature != null) {
      return call.signature().agreesWith(signature) && typeFits && message.bytes() == target.bytes()
          ? null
          : mismatch(call, signature, message);
    }
    return typeFits && message.bytes() <= target.bytes() ? null : misfit(message);
  }

  /** Succeeds if there is no fault. */
  public void end(Envelope message, @Nullable Fault fault) {
    if (fault == null) {
      succeed(
          message, message.bytes() >> Integer.numberOfTrailingZeros(sink.target.type().bytes()));
    } else {
      fail(fault);
    }
  }

  @Override
  public String verb() {
    return "receive";
  }

  private @Nullable Fault allocateFor(Envelope message) {
    if (message.bytes() > mostBytes) {
      return Fault.tooLarge(
          "rank %d's message with tag %d".formatted(message.source(), message.tag()),
          message.bytes(),
          mostBytes);
    }
    try {
      sink =
          new Sink(
              Extent.whole(
                  Contiguous.allocate(message.type(), (int) message.bytes()), message.type()));
      return null;
    } catch (OutOfMemoryError e) {
      return Fault.causedBy(
          "cannot allocate the message's " + message.bytes() + " bytes" + Fault.cureFor(e), e);
    }
  }

  private Fault mismatch(Call mine, Signature theirs, Envelope message) {
    String reason =
        mine.signature().agreesWith(theirs)
            ? "in %s, rank %d sends %d %s where rank %d expects %d %s"
                .formatted(
                    mine,
                    message.source(),
                    message.count(),
                    message.type(),
                    group.rank(),
                    capacity(),
                    sink.target.type())
            : mine.describeMismatch(message.source(), theirs);
    return Fault.of(Fault.Kind.MISMATCH, reason);
  }

  /** Null for a message that fits after all, because one of the two ends is untyped. */
  private @Nullable Fault misfit(Envelope message) {
    ElementType type = sink.target.type();
    boolean typeFits =
        message.type() == type
            || untyped
            || (message.untyped() && message.bytes() % type.bytes() == 0);
    if (typeFits && message.bytes() <= sink.target.bytes()) {
      return null;
    }
    String what =
        "rank %d sent %d %s elements with tag %d"
            .formatted(message.source(), message.count(), message.type(), message.tag());
    return typeFits
        ? Fault.of(
            Fault.Kind.TRUNCATED,
            what
                + ", but the buffer holds "
                + capacity()
                + (message.type() == type ? "" : " " + type))
        : Fault.of(Fault.Kind.OTHER, what + ", but the buffer's type is " + type);
  }

  private long capacity() {
    return sink.target.bytes() / sink.target.type().bytes();
  }
}
