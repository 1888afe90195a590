package io.roundhouse.internal.operation;

import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Lease;
import io.roundhouse.internal.wire.Signature;
import java.lang.foreign.Arena;
import org.jspecify.annotations.Nullable;

/** A send that could not end within its call. */
public final class Send extends Transfer<Void> {
  static final String VERB = "send";

  /** Whether it ends only once a receive has matched it. */
  public final boolean synchronous;

  /** Whether its bytes fit a receive of any type. */
  public final boolean untyped;

  public Span data;

  public Send(
      Context context, int destination, long tag, Span data, boolean untyped, boolean synchronous) {
    super(context, destination, tag);
    this.data = data;
    this.untyped = untyped;
    this.synchronous = synchronous;
  }

  /** Its envelope as a large message. */
  public Envelope envelope(long sequence, boolean started, @Nullable Lease lease) {
    Signature signature = run == null ? null : run.routine.signature();
    return new Envelope(
        sequence,
        context.id,
        context.group.rank(),
        tag,
        data.type(),
        data.bytes(),
        false,
        signature,
        started,
        lease,
        untyped);
  }

  /** Whether it is part of an all-to-all whose senders take turns. */
  public boolean takesTurns() {
    return run != null && run.round().inTurns();
  }

  /** Whether it is part of a round that also waits for receives. */
  public boolean isExchanged() {
    return run != null && run.round().receives().length > 0;
  }

  /** Goes on from a copy of the data, so that the program's buffer is no longer read. */
  public void copyData() {
    Span copy =
        new Contiguous(Arena.ofAuto().allocate(data.bytes(), Long.BYTES), data.type(), null);
    try {
      Span.copy(data, 0, copy, 0, data.bytes());
      data = copy;
    } catch (RuntimeException | InternalError unreadable) {
      // The send fails with that cause once it is read.
    }
  }

  /** Succeeds if there is no fault. */
  public void finish(@Nullable Fault fault) {
    if (fault != null) {
      fail(fault);
    } else if (end()) {
      data = Contiguous.EMPTY;
      if (run == null) {
        succeed(null);
      } else {
        run.onTransferEnded();
      }
    }
  }

  @Override
  void letGoOfBuffer() {
    data = Contiguous.EMPTY;
  }

  @Override
  public String verb() {
    return VERB;
  }
}
