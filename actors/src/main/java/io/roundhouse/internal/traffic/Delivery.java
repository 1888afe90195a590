package io.roundhouse.internal.traffic;

import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.memory.Extent;
import io.roundhouse.internal.peer.Peer;
import io.roundhouse.internal.rail.Arrival;
import io.roundhouse.internal.transfer.Inbound;
import io.roundhouse.internal.transfer.Outbound;
import io.roundhouse.internal.transfer.Waits;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import java.util.concurrent.Executor;

/** What becomes of a message once its receive is known, or that it will have none. */
public final class Delivery {
  private final Executor deferred;
  private final Waits waits;
  private int ownCopies;

  /** {@code deferred} runs a further slice of long work in the messaging actor. */
  public Delivery(Executor deferred, Waits waits) {
    this.waits = waits;
    this.deferred = deferred;
  }

  /** Whether a large message to this rank itself is being copied. */
  public boolean isCopying() {
    return ownCopies > 0;
  }

  static void acceptEager(Contact from, Envelope envelope, Inbound receive, Arrival frame) {
    Fault fault = receive.objection(envelope);
    if (fault == null) {
      fault =
          receive
              .sink()
              .store(frame.ring(), frame.offset() + envelope.headerBytes(), (int) envelope.bytes());
    }
    from.peer.creditFor(envelope);
    receive.end(envelope, fault);
  }

  void acceptStored(Stored message, Inbound receive) {
    Envelope envelope = message.envelope;
    if (message.ownSend != null) {
      acceptOwn(message.ownSend, envelope, receive);
    } else if (envelope.eager()) {
      Fault fault = receive.objection(envelope);
      receive.end(
          envelope,
          fault != null ? fault : receive.sink().store(0, message.payload, 0, envelope.bytes()));
    } else {
      message.from.largeReceives.start(receive, envelope, null);
    }
    message.from.peer.creditFor(envelope);
  }

  void acceptOwn(Outbound send, Envelope envelope, Inbound receive) {
    Fault objection = receive.objection(envelope);
    if (objection != null) {
      send.succeed();
      receive.fail(objection);
    } else {
      ownCopies++;
      waits.remove(send);
      waits.remove(receive);
      copyOwn(send, envelope, receive, 0);
    }
  }

  static void reject(Stored message, Fault refusal) {
    Peer peer = message.from.peer;
    peer.creditFor(message.envelope);
    if (message.ownSend != null) {
      message.ownSend.fail(refusal);
    } else if (!message.envelope.eager()) {
      peer.tell(new Notice.Reject(message.envelope.sequence(), refusal));
      peer.onLargeMessageEnded();
    }
  }

  private void copyOwn(Outbound send, Envelope envelope, Inbound receive, long done) {
    Extent source = send.source();
    long length = Math.min(source.bytes() - done, EventLoop.SLICE_BYTES);
    Fault fault = receive.sink().store(done, source.span(), source.offset() + done, length);
    if (fault == null && done + length < source.bytes()) {
      deferred.execute(() -> copyOwn(send, envelope, receive, done + length));
      return;
    }
    ownCopies--;
    if (fault == null) {
      send.succeed();
    } else {
      send.fail(fault);
    }
    receive.end(envelope, fault);
  }
}
