package io.roundhouse.internal.transfer;

import io.roundhouse.internal.memory.Extent;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Lease;
import io.roundhouse.internal.wire.Signature;
import java.lang.foreign.Arena;
import org.jspecify.annotations.Nullable;

/** A send. */
public final class Outbound extends Transfer {
  static final String VERB = "send";

  public final Round.Delivery delivery;

  private final Outcome<? super Void> outcome;
  private Extent source;
  private boolean synchronous;
  private boolean untyped;

  public Outbound(
      Group group,
      int destination,
      long tag,
      Extent source,
      @Nullable Call call,
      Round.Delivery delivery,
      Outcome<? super Void> outcome) {
    super(group, destination, tag, call, outcome);
    this.source = source;
    this.delivery = delivery;
    this.outcome = outcome;
  }

  public Envelope envelope(long sequence, boolean eager, boolean started, @Nullable Lease lease) {
    Signature signature = call == null ? null : call.signature();
    return new Envelope(
        sequence,
        context,
        group.rank(),
        tag,
        source.type(),
        source.bytes(),
        eager,
        signature,
        started,
        lease,
        untyped);
  }

  /** Writes an eager frame. If that fails, so does the send, and it returns false. */
  public boolean write(Envelope envelope, FrameMemory ring, int frame) {
    envelope.writeTo(ring, frame);
    try {
      source
          .span()
          .read(source.offset(), ring, frame + envelope.headerBytes(), (int) source.bytes());
      return true;
    } catch (RuntimeException | Error e) {
      fail(Fault.unreadable(e));
      return false;
    }
  }

  /** Call it before it starts. It then ends only once a receive has matched it. */
  public void makeSynchronous() {
    synchronous = true;
  }

  /** Call it before it starts. Its bytes then fit a receive of any type. */
  public void makeUntyped() {
    untyped = true;
  }

  public boolean isSynchronous() {
    return synchronous;
  }

  /** Whether it is part of a round that also waits for receives. */
  public boolean isExchanged() {
    return outcome instanceof Transfers round && round.receives.length > 0;
  }

  public Extent source() {
    return source;
  }

  /** Goes on from a copy of the data, so that the program's buffer is no longer read. */
  public void copySource() {
    Span copy = Span.of(Arena.ofAuto().allocate(source.bytes(), Long.BYTES));
    try {
      Span.copy(source.span(), source.offset(), copy, 0, source.bytes());
      source = Extent.whole(copy, source.type());
    } catch (RuntimeException | InternalError unreadable) {
      // The send fails with that cause once it is read.
    }
  }

  public void succeed() {
    if (end()) {
      outcome.succeed(null);
    }
  }

  @Override
  public String verb() {
    return VERB;
  }
}
