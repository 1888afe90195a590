package io.roundhouse.internal.messaging;

import io.roundhouse.internal.peer.Peer;
import io.roundhouse.internal.rail.Lane;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.rail.RailEvent;
import io.roundhouse.internal.route.Failover;
import io.roundhouse.internal.route.Health;
import io.roundhouse.internal.route.Route;
import io.roundhouse.internal.traffic.Contact;
import io.roundhouse.internal.traffic.Contacts;
import io.roundhouse.internal.traffic.Sender;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.LinkSetup;
import io.roundhouse.internal.wire.Notice;
import io.roundhouse.internal.wire.OutgoingFrame;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Acts on links that come and go. What a closed link had not delivered goes over the others: frames
 * at once, since their numbers restore the order and expose duplicates, and chunks by way of {@link
 * Losses}.
 */
final class Links {
  /**
   * A peer that has just died fails its links too. Its control connection gets this long to show
   * that.
   */
  private static final long GRACE_NANOS = Duration.ofSeconds(2).toNanos();

  final Fallback fallback;
  private final Map<Contact, Long> hopelessSince = new HashMap<>();
  private final Contacts contacts;
  private final Sender sender;
  private final Departures departures;
  private final Failover failover;
  private final Health health;
  private final MessagingActor.Wiring wiring;

  Links(Contacts contacts, Sender sender, Departures departures, MessagingActor.Wiring wiring) {
    this.contacts = contacts;
    this.sender = sender;
    this.departures = departures;
    this.wiring = wiring;
    fallback = new Fallback(contacts, wiring);
    failover = new Failover(wiring.topology().rank(), wiring.clock());
    health = new Health(wiring.topology().rank(), wiring.settings(), wiring.clock().nanoTime());
  }

  void checkHealth() {
    long now = wiring.clock().nanoTime();
    health.onTick(now);
    hopelessSince
        .keySet()
        .removeIf(contact -> contact.routes.anyUp() || !contact.peer.isConnected());
    List<Contact> known = contacts.known();
    long busy = known.stream().filter(Links::needsSlots).count();
    for (Contact contact : known) {
      boolean watched = isOnNetwork(contact) && contact.peer.isConnected();
      if (now - hopelessSince.getOrDefault(contact, now) > GRACE_NANOS
          || (watched && !health.check(contact.routes, busy > (needsSlots(contact) ? 1 : 0)))) {
        giveUp(contact);
      } else if (watched) {
        fallback.onTick(contact.routes);
      }
    }
  }

  private static boolean isOnNetwork(Contact contact) {
    return !contact.peer.isSelf && !contact.routes.isHostLocal();
  }

  private static boolean needsSlots(Contact contact) {
    return isOnNetwork(contact)
        && contact.routes.isResponsive()
        && !(contact.largeSends.isEmpty() && contact.largeReceives.isEmpty());
  }

  /** A rank that cannot make its own end of a link fails itself, and not its peer. */
  private void giveUp(Contact contact) {
    if (contact.routes.hasFailedLocally()) {
      wiring
          .failRank()
          .accept(
              Fault.of(
                  Fault.Kind.OTHER,
                  "rank %d cannot make a link to rank %d: %s"
                      .formatted(
                          wiring.topology().rank(),
                          contact.peer.rank,
                          contact.routes.describeFailures())));
    } else {
      departures.disconnect(contact, contact.routes.unreachable(), true);
    }
  }

  void relay(int peer, LinkSetup setup) {
    Contact contact = contacts.get(peer);
    fallback.onNewsOf(contact, setup.fromRail());
    if (Failover.goesByLink(contact.routes, setup)) {
      contact.peer.tell(new Notice.Negotiation(setup));
    } else {
      wiring.control().accept(peer, setup);
    }
  }

  void onUp(Lane lane) {
    Contact contact = contacts.get(lane.link.peer());
    if (!departures.dropIfAborted(contact)) {
      fallback.onUp(contact);
      failover.onLinkUp(contact.routes, lane);
      resume(contact);
    }
  }

  void onDown(RailEvent.LinkDown link) {
    Contact contact = contacts.get(link.peer());
    Peer peer = contact.peer;
    Route route = contact.routes.on(link.rail());
    route.stopUsing(link.epoch());
    if (!peer.isConnected()) {
      return;
    }
    fallback.onNewsOf(contact, link.rail());
    failover.onLinkDown(route, link);
    boolean needless = peer.departure() != null && !peer.holdsPayloadForUs();
    if (!contact.routes.anyUp() && needless) {
      departures.disconnect(contact, contact.routes.unreachable(), true);
      return;
    }
    if (contact.routes.isUndecided()) {
      fallback.onDown(contact);
    } else if (!contact.routes.anyUp() && Failover.isHopeless(contact.routes)) {
      if (contact.routes.hasFailedLocally()) {
        giveUp(contact);
      }
      hopelessSince.putIfAbsent(contact, wiring.clock().nanoTime());
    } else if (peer.departure() == null && contact.routes.all().contains(route)) {
      failover.report(route, link);
    }
    link.frames().forEach(contact.routes::post);
    peer.tell(new Notice.LinkLost(route.pair.remote(), link.epoch(), link.chunksArrived()));
    contact
        .losses
        .onClosedHere(link.rail(), link.epoch(), link.chunks())
        .forEach(contact.largeReceives::retry);
    resume(contact);
  }

  /** The peer has closed its end. */
  void onLost(Contact contact, Notice.LinkLost link) {
    Route route = contact.routes.on(link.rail());
    route.stopUsing(link.epoch());
    route.rail.tell(
        new RailActor.Close(
            contact.peer.rank, link.epoch(), "the peer has closed its end of the link"));
    contact
        .losses
        .onClosedThere(link.rail(), link.epoch(), link.chunksArrived())
        .forEach(contact.largeReceives::retry);
  }

  void onUnsent(Lane lane, OutgoingFrame frame) {
    Contact contact = contacts.get(lane.link.peer());
    contact.routes.on(lane.rail).stopUsing(lane.link.epoch());
    if (contact.peer.life() != Peer.Life.GONE) {
      contact.routes.post(frame);
    }
  }

  void onRoom(Lane lane, boolean isFull) {
    Contact contact = contacts.get(lane.link.peer());
    contact.routes.on(lane.rail).onRoom(lane, isFull);
    sender.resume(contact);
  }

  private void resume(Contact contact) {
    sender.resume(contact);
    contact.largeReceives.askWhileRoom();
  }
}
