package io.roundhouse.internal.bulk;

import io.roundhouse.internal.memory.RegisteredMemory;
import io.roundhouse.internal.operation.Receive;
import io.roundhouse.internal.peer.Peer;
import io.roundhouse.internal.pipeline.Pull;
import io.roundhouse.internal.route.Route;
import io.roundhouse.internal.transport.Registration;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Lease;
import org.jspecify.annotations.Nullable;

/** A receive that has matched a large message, and how far that has got. */
final class Matched {
  final Receive<?> receive;
  final Envelope envelope;
  final ChunkRequests requests;

  boolean takesTurns;

  long requested;
  long arrived;
  int nextChunk;
  int pulls;
  @Nullable Fault fault;

  /** Held so that a device can read straight into it. */
  @Nullable RegisteredMemory held;

  /** The copy actors that have yet to say that they write its buffer no more, once asked. */
  int detaching;

  /** Whether the sender has been told that its lease is over. */
  boolean leaseReturned;

  Matched(Receive<?> receive, Envelope envelope, ChunkRequests requests) {
    this.receive = receive;
    this.envelope = envelope;
    this.requests = requests;
  }

  long message() {
    return envelope.sequence();
  }

  /** Why a collective's sender has refused its data, or null while that is not known. */
  @Nullable Fault causeOfRefusal(Peer sender) {
    Fault cause = receive.context.revocation(true, receive.tag);
    return cause != null ? cause : sender.departure();
  }

  long unasked() {
    return envelope.bytes() - requested;
  }

  /** Where a route's device finds a chunk, or null if the sender has to stage it. */
  Pull.@Nullable Read read(Route route, long offset) {
    Lease lease = envelope.lease();
    if (lease == null || !route.lane().canRead) {
      return null;
    }
    Lease.Place place = lease.on(route.pair.remote());
    Registration target = held == null ? null : held.on(route.pair.local());
    long targetOffset = held == null ? 0 : held.offsetOf(receive.target) + receive.offset + offset;
    return new Pull.Read(place.address() + offset, place.key(), target, targetOffset);
  }
}
