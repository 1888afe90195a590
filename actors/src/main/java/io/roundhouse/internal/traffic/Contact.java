package io.roundhouse.internal.traffic;

import io.roundhouse.internal.bulk.Advertisements;
import io.roundhouse.internal.bulk.Advertiser;
import io.roundhouse.internal.bulk.Bulk;
import io.roundhouse.internal.bulk.LargeReceives;
import io.roundhouse.internal.bulk.LargeSends;
import io.roundhouse.internal.bulk.Losses;
import io.roundhouse.internal.peer.Peer;
import io.roundhouse.internal.rail.Arrival;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.route.Routes;
import io.roundhouse.internal.transfer.Selection;
import io.roundhouse.internal.transport.Link;

/** A rank that this one has dealt with, and the parts that each keep their own state for it. */
public final class Contact {
  public final Peer peer;
  public final Routes routes;
  final SendQueue pointToPoint = new SendQueue();
  final SendQueue collective = new SendQueue();
  final BlockReceiver.Line blocks = new BlockReceiver.Line();
  public final Losses losses = new Losses();
  public final Advertisements advertisements = new Advertisements();
  public final LargeSends largeSends;
  public final LargeReceives largeReceives;
  public final Advertiser advertiser;

  Contact(Peer peer, Bulk bulk) {
    this.peer = peer;
    routes = peer.routes;
    largeSends = new LargeSends(peer, losses, advertisements, bulk);
    largeReceives = new LargeReceives(peer, losses, bulk);
    advertiser = new Advertiser(peer, largeReceives, bulk.sizes());
  }

  public boolean hasQueuedSends() {
    return !pointToPoint.isEmpty() || !collective.isEmpty();
  }

  public void failQueuedSends(Selection verdict) {
    pointToPoint.fail(verdict);
    collective.fail(verdict);
  }

  /** Gives a ring's room back to the peer, up to a position. */
  public void release(Link link, int rail, long position, boolean isBlock) {
    peer.arrivals.vacateRings();
    routes.on(rail).rail.tell(new RailActor.Release(link, position, isBlock));
  }

  /** Call it for arrivals in their ring's order, once each has been read. */
  public void onRead(Arrival arrival) {
    if (arrival.release() != Arrival.NO_RELEASE) {
      release(arrival.link(), arrival.rail(), arrival.release(), arrival.isBlock());
    }
  }

  /** Has all pending sends go on from copies of their data, but for those by zero copy. */
  public void copySources() {
    pointToPoint.copySources();
    collective.copySources();
    largeSends.copySources();
  }
}
