package io.roundhouse.internal.messaging;

import akka.actor.typed.ActorRef;
import io.roundhouse.internal.match.Entry;
import io.roundhouse.internal.observe.Recorded;
import io.roundhouse.internal.peer.Peer;
import io.roundhouse.internal.traffic.Contact;
import io.roundhouse.internal.traffic.Contacts;
import io.roundhouse.internal.traffic.Receiver;
import io.roundhouse.internal.traffic.Unreceived;
import io.roundhouse.internal.transfer.Group;
import io.roundhouse.internal.transfer.Refusals;
import io.roundhouse.internal.transfer.Waits;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.LinkSetup;
import io.roundhouse.internal.wire.Notice;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.agrona.concurrent.NanoClock;
import org.jspecify.annotations.Nullable;

/**
 * Fails what needs a rank that leaves the job, in order or not. A closing rank tells its peers that
 * it will start nothing more, and stays until each has taken what it sent, or is gone.
 */
final class Departures {

  final FailureWatch failures;

  private final int rank;
  private final Contacts contacts;
  private final Refusals refusals;
  private final Receiver receiver;
  private final ActorRef<News> membership;
  private final Waits waits;
  private final BiConsumer<Integer, LinkSetup> control;
  private final NanoClock clock;
  private final Duration patience;
  private final List<Runnable> onClosed = new ArrayList<>();
  private final BitSet toldOfClosing = new BitSet();
  private final BitSet saidFarewell = new BitSet();
  private long closingSinceNanos;
  private boolean allTold;
  private @Nullable Fault aborted;
  private Notice.@Nullable Aborted jobEnd;

  Departures(
      Contacts contacts,
      Refusals refusals,
      Receiver receiver,
      Waits waits,
      MessagingActor.Wiring wiring) {
    this.waits = waits;
    control = wiring.control();
    failures = new FailureWatch(wiring.onFailedRanks());
    this.contacts = contacts;
    this.refusals = refusals;
    this.receiver = receiver;
    rank = wiring.topology().rank();
    membership = wiring.membership();
    clock = wiring.clock();
    patience = wiring.settings().timeouts().close();
  }

  void close(Runnable whenDone) {
    new Unreceived(rank).onRankCloses(refuseEverything(Fault.closed(rank)));
    closingSinceNanos = clock.nanoTime();
    onClosed.add(whenDone);
  }

  /** Peers must get the membership actor's last notices before they hear that this rank closes. */
  void onAllTold() {
    allTold = true;
  }

  /** From now on, whatever needs a peer that leaves fails with the job's cause. */
  void onJobEnded(Notice.Aborted notice) {
    jobEnd = jobEnd != null ? jobEnd : notice;
  }

  /** On the control connection, the job's cause arrives before the news of this rank's end. */
  void tellOfJobEnd() {
    for (Contact contact : contacts.known()) {
      if (jobEnd != null && contact.peer.isConnected() && !contact.peer.isSelf) {
        control.accept(contact.peer.rank, new LinkSetup(0, 0, 0, new LinkSetup.JobEnded(jobEnd)));
      }
    }
  }

  /** Fails everything at once, without waiting for any peer. */
  void abort(Fault fault) {
    tellOfJobEnd();
    refusals.close(fault);
    aborted = fault;
    contacts.known().forEach(this::dropIfAborted);
    refuseEverything(fault);
  }

  /** Says nothing more, or peers would fail with this rank's own error and not with its end. */
  boolean dropIfAborted(Contact contact) {
    if (aborted != null) {
      contact.routes.all().forEach(route -> route.stopUsing(Long.MAX_VALUE));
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
    contact.peer.onClosing(
        causeOf(Fault.rankFailed(contact.peer.rank, "has closed its Roundhouse")));
    onDeparted(contact, News.How.CLOSED);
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
      if (isNews && jobEnd == null && peer.departure() == null && !refusals.isClosed()) {
        // The accused may be alive, and must not go on waiting for ranks that have given it up.
        peer.tell(new Notice.Failed(fault));
        membership.tell(new News.Lost(peer.rank, fault));
      }
      if (fault.kind() == Fault.Kind.RANK_SILENT && aborted == null) {
        // It may only be paused, and must not later take this rank's end for a death.
        control.accept(peer.rank, new LinkSetup(0, 0, 0, new LinkSetup.Dismissed(fault.reason())));
      }
      peer.disconnect(causeOf(fault));
    }
  }

  private Fault causeOf(Fault departure) {
    return jobEnd != null ? jobEnd.fault() : departure;
  }

  /** One rail has handed back all that it held for the peer. */
  void onDisconnected(Contact contact) {
    boolean hadDeparted = contact.peer.departure() != null;
    if (contact.peer.onRailDisconnected()) {
      Fault fault = Objects.requireNonNull(contact.peer.departure());
      if (!hadDeparted) {
        Recorded.incident(rank, fault.reason());
      }
      onDeparted(
          contact, fault.kind() == Fault.Kind.RANK_SILENT ? News.How.SILENT : News.How.ENDED);
      contact.routes.takeUnrouted();
      contact.largeSends.fail(_ -> fault);
      contact.largeReceives.failAll(fault);
    }
  }

  /**
   * Fails the wildcard receives that nobody is left to serve, and watches a sender for the rest.
   */
  void serveWildcards() {
    waits.see(clock.nanoTime());
    for (Group group : waits.awaitingAnySource()) {
      watchNext(group)
          .ifPresent(
              fault ->
                  receiver.failWaiting(
                      wanted ->
                          wanted.member == Entry.ANY && wanted.group.equals(group) ? fault : null));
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

  private void onDeparted(Contact contact, News.How how) {
    int peer = contact.peer.rank;
    Fault fault = contact.peer.departure();
    failures.onFailed(peer);
    membership.tell(new News.Departed(peer, how));
    receiver.failWaiting(
        wanted -> wanted.member != Entry.ANY && wanted.peer() == peer ? fault : null);
    contact.failQueuedSends(_ -> fault);
    contact.largeReceives.endRefused();
    serveWildcards();
  }

  private List<Envelope> refuseEverything(Fault fault) {
    refusals.close(fault);
    failures.close(fault);
    membership.tell(new News.Closed(fault));
    receiver.failWaiting(_ -> fault);
    return receiver.dropAll();
  }
}
