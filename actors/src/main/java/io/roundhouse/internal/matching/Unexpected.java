package io.roundhouse.internal.matching;

import io.roundhouse.internal.wire.Envelope;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A message that arrived before its receive. */
final class Unexpected extends Entry {
  /** The same message under a wildcard key. */
  static final class Alias extends Entry {
    final Unexpected message;
    final @Nullable Alias sibling;

    Alias(Unexpected message, int pattern) {
      super(
          message.context,
          Pattern.source(pattern, message.source),
          Pattern.tag(pattern, message.tag));
      this.message = message;
      sibling = message.aliases;
    }
  }

  final Peer peer;
  final Envelope envelope;

  /** A copy of an eager message's payload; otherwise empty. */
  final MemorySegment payload;

  /** The pending send, if this rank sent the message to itself and it was not copied. */
  final @Nullable Outbound ownSend;

  @Nullable Alias aliases;

  Unexpected(Peer peer, Envelope envelope, MemorySegment payload, @Nullable Outbound ownSend) {
    super(envelope.context(), envelope.source(), envelope.tag());
    this.peer = peer;
    this.envelope = envelope;
    this.payload = payload;
    this.ownSend = ownSend;
  }
}
