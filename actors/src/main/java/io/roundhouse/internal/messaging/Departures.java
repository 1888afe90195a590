package io.roundhouse.internal.messaging;

import akka.actor.typed.ActorRef;
import io.roundhouse.internal.match.Entry;
import io.roundhouse.internal.observe.Recorded;
import io.roundhouse.internal.peer.Peer;
import io.roundhouse.internal.traffic.Contact;
import io.roundhouse.internal.traffic.Contacts;
import io.roundhouse.internal.traffic.Receiver;
import io.roundhouse.internal.transfer.Group;
import io.roundhouse.internal.transfer.Refusals;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.agrona.concurrent.NanoClock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Fails what needs a rank that leaves the job, in order or not. A closing rank tells its peers that
 * it will start nothing more, and stays until each has taken what it sent, or is gone.
 */
final class Departures {
  private static final Logger LOG = LoggerFactory.getLogger(Departures.class);
  private static final int MOST_NAMED = 8;

  private final int rank;
  private final Contacts contacts;
  private final Refusals refusals;
  private final Receiver receiver;
  private final ActorRef<News> membership;
  private final NanoClock clock;
  private final Duration patience;
  private final List<Runnable> onClosed = new ArrayList<>();
  private final BitSet toldOfClosing = new BitSet();
  private final BitSet saidFarewell = new BitSet();
  private long closingSinceNanos;
  private boolean allTold;
  private @Nullable Fault aborted;

  Departures(
      Contacts contacts, Refusals refusals, Receiver receiver, MessagingActor.Wiring wiring) {
    this.contacts = contacts;
    this.refusals = refusals;
    this.receiver = receiver;
    rank = wiring.topology().rank();
    membership = wiring.membership();
    clock = wiring.clock();
    patience = wiring.settings().timeouts().close();
  }

  void close(Runnable whenDone) {
    warnOfUnreceived(refuseEverything(Fault.rankFailed(rank, "has closed its Roundhouse")));
    closingSinceNanos = clock.nanoTime();
    onClosed.add(whenDone);
  }

  /** Peers must get the membership actor's last notices before they hear that this rank closes. */
  void onAllTold() {
    allTold = true;
  }

  /** Fails everything at once, without waiting for any peer. */
  void abort(Fault fault) {
    refusals.close(fault);
    aborted = fault;
    contacts.known().forEach(this::dropIfAborted);
    refuseEverything(fault);
    if (fault.cause() != null) {
      // A faulty actor may have dropped a chunk, so transfers do not wait for theirs.
      for (Contact contact : contacts.known()) {
        contact.largeReceives.expire(_ -> fault);
        contact.largeSends.fail(_ -> fault, false);
      }
    }
  }

  /** Says nothing more, or peers would fail with this rank's own error and not with its end. */
  boolean dropIfAborted(Contact contact) {
    if (aborted != null) {
      contact.routes.all.forEach(route -> route.stopUsing(Long.MAX_VALUE));
      disconnect(contact, aborted, false);
    }
    return aborted != null;
  }

  boolean isClosing() {
    return !onClosed.isEmpty();
  }

  /** Call it after every message while {@link #isClosing}. */
  void continueClosing(boolean otherWorkLeft) {
    boolean done = allTold && !otherWorkLeft;
    for (Contact contact : contacts.known()) {
      Peer peer = contact.peer;
      done &= contact.largeSends.isEmpty();
      if (peer.isSelf || peer.life() == Peer.Life.GONE) {
        continue;
      }
      // Behind the last word on every large message, so that the farewell confirms those too.
      if (allTold
          && !toldOfClosing.get(peer.rank)
          && !contact.hasQueuedSends()
          && !peer.holdsPayloadForUs()) {
        toldOfClosing.set(peer.rank);
        peer.tell(new Notice.Closing());
      }
      // A peer that was only watched may be paused, and loses nothing if this rank just goes.
      boolean needless =
          !peer.hasCarriedMessages() && clock.nanoTime() - closingSinceNanos > patience.toNanos();
      done &=
          (saidFarewell.get(peer.rank) || needless)
              && !peer.holdsPayloadForUs()
              && !contact.hasQueuedSends();
    }
    if (done) {
      onClosed.forEach(Runnable::run);
      onClosed.clear();
    }
  }

  void onPeerClosing(Contact contact) {
    contact.peer.onClosing();
    onDeparted(contact);
    contact.peer.farewellIfDue();
  }

  void onFarewell(Contact contact) {
    saidFarewell.set(contact.peer.rank);
  }

  /**
   * Closes the peer's links. What it sent before is still delivered; then the rest fails.
   *
   * @param isNews whether the other ranks should hear of it from this one
   */
  void disconnect(Contact contact, Fault fault, boolean isNews) {
    Peer peer = contact.peer;
    if (peer.isConnected() && !peer.isSelf) {
      if (isNews && peer.departure() == null && !refusals.isClosed()) {
        // The accused may be alive, and must not go on waiting for ranks that have given it up.
        peer.tell(new Notice.Failed(fault));
        membership.tell(new News.Lost(peer.rank, fault));
      }
      peer.disconnect(fault);
    }
  }

  /** One rail has handed back all that it held for the peer. */
  void onDisconnected(Contact contact) {
    boolean hadDeparted = contact.peer.departure() != null;
    if (contact.peer.onRailDisconnected()) {
      Fault fault = Objects.requireNonNull(contact.peer.departure());
      if (!hadDeparted) {
        Recorded.incident(rank, fault.reason());
      }
      onDeparted(contact);
      contact.routes.takeUnrouted();
      contact.largeSends.fail(_ -> fault, true);
      contact.largeReceives.failAll(fault);
    }
  }

  /**
   * Fails the wildcard receives that nobody is left to serve, and watches a sender for the rest.
   */
  void serveWildcards() {
    if (receiver.awaitsAnySource()) {
      Map<Group, Optional<Fault>> verdicts = new HashMap<>();
      receiver.failWaiting(
          wanted ->
              wanted.member != Entry.ANY
                  ? null
                  : verdicts.computeIfAbsent(wanted.group, this::watchNext).orElse(null));
    }
  }

  /** Returns why there is nobody to watch, if there once was somebody. */
  private Optional<Fault> watchNext(Group group) {
    Fault last = null;
    for (int step = 1; step < group.size(); step++) {
      Contact next = contacts.get(group.worldRank((group.rank() + step) % group.size()));
      last = next.peer.departure();
      if (last == null) {
        next.routes.markActive();
        break;
      }
    }
    return Optional.ofNullable(last)
        .map(
            it ->
                new Fault(
                    it.kind(), it.rank(), "no other rank is left to send; " + it.reason(), null));
  }

  private void onDeparted(Contact contact) {
    int peer = contact.peer.rank;
    Fault fault = contact.peer.departure();
    membership.tell(new News.Departed(peer));
    receiver.failWaiting(
        wanted -> wanted.member != Entry.ANY && wanted.peer() == peer ? fault : null);
    contact.failQueuedSends(_ -> fault);
    contact.largeReceives.endRefused();
    serveWildcards();
  }

  private List<Envelope> refuseEverything(Fault fault) {
    refusals.close(fault);
    membership.tell(new News.Closed(fault));
    receiver.failWaiting(_ -> fault);
    return receiver.dropRefused();
  }

  private void warnOfUnreceived(List<Envelope> dropped) {
    List<Envelope> messages = dropped.stream().filter(message -> !message.isCollective()).toList();
    if (!messages.isEmpty()) {
      LOG.warn(
          "Rank {} closes with {} unreceived message(s): {}{}",
          rank,
          messages.size(),
          messages.stream()
              .limit(MOST_NAMED)
              .map(
                  message ->
                      "%d %s from rank %d with tag %d"
                          .formatted(
                              message.count(), message.type(), message.source(), message.tag()))
              .collect(Collectors.joining("; ")),
          messages.size() > MOST_NAMED ? "; and so on" : "");
    }
  }
}
