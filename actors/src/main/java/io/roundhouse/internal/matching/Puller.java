package io.roundhouse.internal.matching;

import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The receiver's half of the rendezvous: asks for a matched message chunk by chunk, on whichever
 * rail has room in its window. That stripes a message, and lets unequal rails balance themselves.
 */
final class Puller {
  private final ChunkSizes sizes;
  private final int window;

  Puller(Settings.Pipeline settings) {
    sizes = ChunkSizes.of(settings);
    window = settings.window();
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
    pull(peer);
  }

  void onReturned(Peer peer, RailActor.Pull pull, @Nullable Fault fault) {
    Inbound receive = pull.receive();
    peer.route(pull.channel().rail()).pulls--;
    receive.pulls--;
    if (fault != null || receive.fault != null) {
      abandon(peer, receive, fault);
    } else {
      receive.arrived += pull.length();
      if (receive.arrived == receive.matched().bytes()) {
        receive.succeed(receive.matched());
        peer.endRendezvous();
      }
    }
    pull(peer);
  }

  void failAll(Peer peer, Fault fault) {
    List.copyOf(peer.pulling).forEach(receive -> abandon(peer, receive, fault));
  }

  void pull(Peer peer) {
    while (!peer.pulling.isEmpty()) {
      Route route = leastBusy(peer);
      if (route == null || route.channel == null) {
        return;
      }
      Inbound receive = peer.pulling.getFirst();
      long remaining = receive.matched().bytes() - receive.requested;
      int length = ChunkSizes.cut(receive.nextChunk, receive.unitBytes(), remaining);
      route.rail.accept(new RailActor.Pull(route.channel, receive, receive.requested, length));
      route.pulls++;
      receive.pulls++;
      receive.requested += length;
      receive.nextChunk = sizes.after(receive.nextChunk);
      if (length == remaining) {
        peer.pulling.removeFirst();
      }
    }
  }

  private @Nullable Route leastBusy(Peer peer) {
    Route best = null;
    for (Route route : peer.routes) {
      if (route.channel != null && route.pulls < (best == null ? window : best.pulls)) {
        best = route;
      }
    }
    return best;
  }

  /** Asks for no more, and fails the receive once no rail holds a chunk of it. */
  private static void abandon(Peer peer, Inbound receive, @Nullable Fault fault) {
    if (receive.fault == null) {
      receive.fault = fault;
      peer.pulling.remove(receive);
      peer.tell(new Notice.Decline(receive.message()));
    }
    if (receive.pulls == 0 && receive.fault != null) {
      receive.fail(receive.fault);
      peer.endRendezvous();
    }
  }
}
