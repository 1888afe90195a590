package io.roundhouse.internal.matching;

import io.roundhouse.internal.rail.Invitation;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** What becomes of a message once its receive is known, or that it will have none. */
final class Delivery {
  private final Puller puller;

  Delivery(Puller puller) {
    this.puller = puller;
  }

  void accept(
      Peer peer,
      Envelope envelope,
      Inbound receive,
      MemorySegment payload,
      long payloadOffset,
      @Nullable Invitation started) {
    if (envelope.eager()) {
      acceptEager(peer, envelope, receive, payload, payloadOffset);
    } else {
      puller.start(peer, receive, envelope, receive.objection(envelope), started);
      peer.creditFor(envelope);
    }
  }

  void acceptStored(Unexpected message, Inbound receive) {
    if (message.ownSend != null) {
      acceptOwn(message.peer, message.ownSend, receive);
    } else {
      accept(message.peer, message.envelope, receive, message.payload, 0, null);
    }
  }

  static void acceptEager(
      Peer peer, Envelope envelope, Inbound receive, MemorySegment payload, long payloadOffset) {
    Fault fault = receive.objection(envelope);
    if (fault == null) {
      fault = receive.store(0, payload, payloadOffset, envelope.bytes());
    }
    end(receive, envelope, fault);
    peer.creditFor(envelope);
  }

  static void acceptOwn(Peer self, Outbound send, Inbound receive) {
    Fault objection = receive.objection(send.envelope());
    Fault copyFault = objection == null ? receive.copyFrom(send.source) : null;
    self.creditFor(send.envelope());
    send.end(copyFault);
    end(receive, send.envelope(), objection != null ? objection : copyFault);
  }

  static void reject(Unexpected message, Fault refusal) {
    message.peer.creditFor(message.envelope);
    if (message.ownSend != null) {
      message.ownSend.end(refusal);
    } else if (!message.envelope.eager()) {
      message.peer.tell(new Notice.Reject(message.envelope.sequence(), refusal));
      message.peer.endRendezvous();
    }
  }

  private static void end(Inbound receive, Envelope envelope, @Nullable Fault fault) {
    if (fault == null) {
      receive.succeed(envelope);
    } else {
      receive.fail(fault);
    }
  }
}
