package io.roundhouse.internal.messaging;

import io.roundhouse.internal.bulk.Advertisements;
import io.roundhouse.internal.bulk.Advertiser;
import io.roundhouse.internal.bulk.LargeReceives;
import io.roundhouse.internal.bulk.LargeSends;
import io.roundhouse.internal.bulk.Losses;
import io.roundhouse.internal.bulk.Turns;
import io.roundhouse.internal.config.ChunkSizes;
import io.roundhouse.internal.peer.Peer;
import io.roundhouse.internal.rail.Arrival;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.route.Routes;
import io.roundhouse.internal.transfer.Refusals;
import io.roundhouse.internal.transfer.Verdict;
import io.roundhouse.internal.transport.Link;
import org.agrona.concurrent.NanoClock;

/** A rank that this one has dealt with, and the parts that each keep their own state for it. */
final class Contact {
  final Peer peer;
  final Routes routes;
  final SendQueue pointToPoint = new SendQueue();
  final SendQueue collective = new SendQueue();
  final Blocks.Line blocks = new Blocks.Line();
  final Losses losses = new Losses();
  final Advertisements advertisements = new Advertisements();
  final LargeSends largeSends;
  final LargeReceives largeReceives;
  final Advertiser advertiser;

  Contact(Peer peer, Refusals refusals, ChunkSizes sizes, Turns turns, NanoClock clock) {
    this.peer = peer;
    routes = peer.routes;
    largeSends = new LargeSends(peer, losses, advertisements);
    largeReceives = new LargeReceives(peer, losses, refusals, sizes, turns, clock);
    advertiser = new Advertiser(peer, largeReceives, sizes);
  }

  boolean hasQueuedSends() {
    return !pointToPoint.isEmpty() || !collective.isEmpty();
  }

  void failQueuedSends(Verdict verdict) {
    pointToPoint.fail(verdict);
    collective.fail(verdict);
  }

  /** Gives a ring's room back to the peer, up to a position. */
  void release(Link link, int rail, long position, boolean isBlock) {
    peer.arrivals.vacateRings();
    routes.on(rail).rail.tell(new RailActor.Release(link, position, isBlock));
  }

  /** Call it for arrivals in their ring's order, once each has been read. */
  void onRead(Arrival arrival) {
    if (arrival.release() != Arrival.NO_RELEASE) {
      release(arrival.link(), arrival.rail(), arrival.release(), arrival.isBlock());
    }
  }
}
