package io.roundhouse.internal.traffic;

import io.roundhouse.internal.match.Unexpected;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.transfer.Outbound;
import io.roundhouse.internal.wire.Envelope;
import org.jspecify.annotations.Nullable;

/** A message that waits for its receive. */
public final class Stored extends Unexpected {
  final Contact from;
  public final Envelope envelope;

  /** A copy of an eager message's payload; otherwise empty. */
  final Span payload;

  /** The pending send, if this rank sent the message to itself and it was not copied. */
  final @Nullable Outbound ownSend;

  // Its place among its communicator's messages.
  Contexts.@Nullable Context home;
  @Nullable Stored older;
  @Nullable Stored newer;

  Stored(Contact from, Envelope envelope, Span payload, @Nullable Outbound ownSend) {
    super(envelope.context(), envelope.source(), envelope.tag());
    this.from = from;
    this.envelope = envelope;
    this.payload = payload;
    this.ownSend = ownSend;
  }
}
