package io.roundhouse.internal.matching;

import io.roundhouse.internal.observe.Counters.Kind;
import io.roundhouse.internal.rail.Invitation;
import io.roundhouse.internal.rail.Pull;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The receiver's half of the rendezvous: follows a large message from its match to its end, which
 * comes only once no rail holds a chunk of it.
 */
final class Puller {
  private final ChunkRequests requests;
  private final Refusals refusals;

  Puller(ChunkRequests requests, Refusals refusals) {
    this.requests = requests;
    this.refusals = refusals;
  }

  /** {@code started} is the receive's advertisement, if the sender has acted on it. */
  void start(
      Peer peer,
      Inbound receive,
      Envelope envelope,
      @Nullable Fault objection,
      @Nullable Invitation started) {
    receive.envelope = envelope;
    Fault fault = objection == null && peer.gone ? peer.departure : objection;
    if (fault != null) {
      if (started != null) {
        Advertiser.drop(peer, started);
      }
      abandon(peer, receive, fault);
      return;
    }
    receive.sinceNanos = Waits.UNSEEN;
    peer.matched.put(envelope.sequence(), receive);
    if (envelope.lease() != null) {
      receive.holdTarget();
    }
    requests.add(peer, receive, started);
    if (receive.requested == 0) {
      peer.tell(new Notice.Matched(receive.message()));
    }
  }

  void onDrained(Peer peer, Pull pull, @Nullable Fault fault) {
    Route route = peer.route(pull.channel().rail());
    if (pull.early()) {
      // It set out before it was timed.
      route.meter.onLost(pull.length());
    } else {
      route.meter.onDelivered(pull.length(), System.nanoTime());
    }
    if (pull.event() != null) {
      pull.event().commit();
    }
    route.count(Kind.BYTES_RECEIVED, fault == null ? pull.length() : 0);
    route.count(Kind.CHUNKS_RECEIVED, fault == null ? 1 : 0);
    route.heard = true;
    peer.active = true;
    peer.chunksMoved = true;
    Inbound receive = pull.receive();
    if (MatchingActor.Drained.REFUSED.equals(fault)
        && receive.call != null
        && receive.fault == null) {
      peer.refused.add(pull);
      endRefused(peer);
    } else {
      end(peer, pull, fault);
    }
    pull(peer);
  }

  /**
   * A collective's chunk is refused because of a revocation, which it may overtake. The receive
   * fails with that as its cause, or with the peer's departure.
   */
  void endRefused(Peer peer) {
    peer.refused.removeIf(
        pull -> {
          Inbound receive = pull.receive();
          Fault cause = refusals.checkRevoked(receive.context, true, receive.tag);
          cause = cause != null ? cause : peer.departure;
          if (cause != null) {
            end(peer, pull, cause);
          }
          return cause != null;
        });
    requests.giveTurns();
  }

  /** Queues a chunk that did not come, and that the peer can now send on another link. */
  void retry(Peer peer, Pull pull) {
    if (peer.gone) {
      end(peer, pull, peer.departure);
    } else {
      peer.route(pull.channel().rail()).count(Kind.RETRANSMISSIONS, 1);
      peer.retries.addLast(pull);
      pull(peer);
    }
  }

  /** Fails a matched receive now, although its sender has yet to answer some grants. */
  void expire(Peer peer, Inbound receive, Fault fault) {
    if (receive.detach()) {
      peer.matched.remove(receive.message());
      receive.fail(Objects.requireNonNullElse(receive.fault, fault));
      abandon(peer, receive, fault);
    }
  }

  void failAll(Peer peer, Fault fault) {
    requests.unfinished(peer).forEach(receive -> abandon(peer, receive, fault));
    while (!peer.retries.isEmpty()) {
      end(peer, peer.retries.removeFirst(), fault);
    }
    requests.giveTurns();
  }

  void pull(Peer peer) {
    requests.askWhileRoom(peer);
  }

  private void end(Peer peer, Pull pull, @Nullable Fault fault) {
    Inbound receive = pull.receive();
    requests.onEnded(pull);
    if (fault != null || receive.fault != null) {
      abandon(peer, receive, fault);
      return;
    }
    receive.arrived += pull.length();
    if (receive.arrived == receive.matched().bytes()) {
      finish(peer, receive);
    }
  }

  /** Asks for no more, and fails the receive once no rail holds a chunk of it. */
  private void abandon(Peer peer, Inbound receive, @Nullable Fault fault) {
    if (receive.fault == null) {
      receive.fault = fault;
      requests.remove(peer, receive);
      if (receive.lease() == null) {
        peer.tell(new Notice.Decline(receive.message()));
      }
    }
    if (receive.pulls == 0 && receive.fault != null) {
      finish(peer, receive);
    }
  }

  private static void finish(Peer peer, Inbound receive) {
    if (receive.lease() != null) {
      // Only now, since the sender may free what it has lent.
      peer.tell(new Notice.Decline(receive.message()));
    }
    peer.matched.remove(receive.message());
    Fault closed = receive.releaseTarget();
    Fault fault = receive.fault != null ? receive.fault : closed;
    if (fault == null) {
      receive.succeed(receive.matched());
    } else {
      receive.fail(fault);
    }
    peer.endRendezvous();
  }
}
