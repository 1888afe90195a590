package io.roundhouse.internal.matching;

import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.rail.RailActor.Pull;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The receiver's half of the rendezvous: asks for a matched message chunk by chunk, each on the
 * rail that the striper picks, and asks again for those that a failed link has lost.
 */
final class Puller {
  private final ChunkSizes sizes;
  private final Striper striper;
  private final Refusals refusals;

  Puller(Settings.Pipeline settings, Striper striper, Refusals refusals) {
    this.refusals = refusals;
    sizes = ChunkSizes.of(settings);
    this.striper = striper;
  }

  void start(Peer peer, Inbound receive, Envelope envelope, @Nullable Fault objection) {
    receive.envelope = envelope;
    Fault fault = objection == null && peer.gone ? peer.departure : objection;
    if (fault != null) {
      abandon(peer, receive, fault);
      return;
    }
    // Behind another message the pipeline is already full, and small chunks would gain nothing.
    receive.nextChunk = peer.pulling.isEmpty() ? sizes.first() : sizes.largest();
    peer.pulling.addLast(receive);
    peer.unaskedBytes += envelope.bytes();
    pull(peer);
  }

  void onDrained(Peer peer, Pull pull, @Nullable Fault fault) {
    Route route = peer.route(pull.channel().rail());
    route.meter.onDelivered(pull.length(), System.nanoTime());
    route.heard = true;
    peer.active = true;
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
  }

  /** Queues a chunk that did not come, and that the peer can now send on another link. */
  void retry(Peer peer, Pull pull) {
    if (peer.gone) {
      end(peer, pull, peer.departure);
    } else {
      peer.retries.addLast(pull);
      pull(peer);
    }
  }

  void failAll(Peer peer, Fault fault) {
    List.copyOf(peer.pulling).forEach(receive -> abandon(peer, receive, fault));
    while (!peer.retries.isEmpty()) {
      end(peer, peer.retries.removeFirst(), fault);
    }
  }

  void pull(Peer peer) {
    while (!peer.retries.isEmpty()) {
      Pull lost = peer.retries.getFirst();
      if (!ask(peer, lost.receive(), lost.offset(), lost.length())) {
        return;
      }
      peer.retries.removeFirst();
    }
    while (!peer.pulling.isEmpty()) {
      Inbound receive = peer.pulling.getFirst();
      long remaining = receive.matched().bytes() - receive.requested;
      int length = ChunkSizes.cut(receive.nextChunk, receive.unitBytes(), remaining);
      if (!ask(peer, receive, receive.requested, length)) {
        return;
      }
      receive.pulls++;
      receive.requested += length;
      receive.nextChunk = sizes.after(receive.nextChunk);
      peer.unaskedBytes -= length;
      if (length == remaining) {
        peer.pulling.removeFirst();
      }
    }
  }

  private boolean ask(Peer peer, Inbound receive, long offset, int length) {
    Route route =
        striper.forChunk(peer.routes, receive.matched().bytes(), length, peer.unaskedBytes);
    if (route == null || route.channel == null) {
      return false;
    }
    route.meter.onAsked(length, System.nanoTime());
    route.rail.accept(new Pull(route.channel, receive, offset, length));
    peer.active = true;
    return true;
  }

  private static void end(Peer peer, Pull pull, @Nullable Fault fault) {
    Inbound receive = pull.receive();
    receive.pulls--;
    if (fault != null || receive.fault != null) {
      abandon(peer, receive, fault);
      return;
    }
    receive.arrived += pull.length();
    if (receive.arrived == receive.matched().bytes()) {
      receive.succeed(receive.matched());
      peer.endRendezvous();
    }
  }

  /** Asks for no more, and fails the receive once no rail holds a chunk of it. */
  private static void abandon(Peer peer, Inbound receive, @Nullable Fault fault) {
    if (receive.fault == null) {
      receive.fault = fault;
      if (peer.pulling.remove(receive)) {
        peer.unaskedBytes -= receive.matched().bytes() - receive.requested;
      }
      peer.tell(new Notice.Decline(receive.message()));
    }
    if (receive.pulls == 0 && receive.fault != null) {
      receive.fail(receive.fault);
      peer.endRendezvous();
    }
  }
}
