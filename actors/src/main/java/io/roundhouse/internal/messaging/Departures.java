package io.roundhouse.internal.messaging;

import akka.actor.typed.ActorRef;
import io.roundhouse.internal.bulk.Bulk;
import io.roundhouse.internal.match.Entry;
import io.roundhouse.internal.observe.Recorded;
import io.roundhouse.internal.operation.Context;
import io.roundhouse.internal.operation.Group;
import io.roundhouse.internal.peer.Peer;
import io.roundhouse.internal.peer.Peers;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.LinkSetup;
import io.roundhouse.internal.wire.Notice;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.agrona.concurrent.NanoClock;
import org.jspecify.annotations.Nullable;

/**
 * Fails what needs a rank that leaves the job, in order or not. A closing rank tells its peers that
 * it will start nothing more, and stays until each has taken what it sent, or is gone.
 */
final class Departures {
  private final Traffic traffic;
  private final int rank;
  private final Peers peers;
  private final Contexts contexts;
  private final Bulk bulk;
  private final Receiver receiver;
  private final ActorRef<News> membership;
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

  Departures(Traffic traffic) {
    this.traffic = traffic;
    Traffic.Wiring wiring = traffic.wiring;
    rank = traffic.rank;
    peers = traffic.peers;
    contexts = traffic.contexts;
    bulk = traffic.bulk;
    receiver = traffic.receiver;
    membership = traffic.at.membership();
    control = wiring.control();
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
    for (Peer peer : peers.known()) {
      if (jobEnd != null && peer.isConnected() && !peer.isSelf) {
        control.accept(peer.rank, new LinkSetup(0, 0, 0, new LinkSetup.JobEnded(jobEnd)));
      }
    }
  }

  /** Fails everything at once, without waiting for any peer. */
  void abort(Fault fault) {
    tellOfJobEnd();
    contexts.close(fault);
    aborted = fault;
    peers.known().forEach(this::dropIfAborted);
    refuseEverything(fault);
  }

  /** Says nothing more, or peers would fail with this rank's own error and not with its end. */
  boolean dropIfAborted(Peer peer) {
    if (aborted != null) {
      peer.routes.all().forEach(route -> route.stopUsing(Long.MAX_VALUE));
      disconnect(peer, aborted, null);
    }
    return aborted != null;
  }

  /** Call it after every message that may be the last thing that this rank waits for. */
  void continueIfClosing() {
    if (!onClosed.isEmpty()) {
      continueClosing();
    }
  }

  private void continueClosing() {
    boolean done = allTold && !receiver.isCopying() && !bulk.isSending();
    for (Peer peer : peers.known()) {
      if (peer.isSelf || peer.life() == Peer.Life.GONE) {
        continue;
      }
      // Behind the last word on every large message, so that the farewell confirms those too.
      if (allTold
          && !toldOfClosing.get(peer.rank)
          && !peer.hasQueuedSends()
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
              && !peer.hasQueuedSends();
    }
    if (done) {
      onClosed.forEach(Runnable::run);
      onClosed.clear();
    }
  }

  void onPeerClosing(Peer peer) {
    peer.onClosing(causeOf(Fault.rankFailed(peer.rank, "has closed its Roundhouse")));
    onDeparted(peer, News.How.CLOSED);
    peer.farewellIfDue();
  }

  void onFarewell(Peer peer) {
    saidFarewell.set(peer.rank);
  }

  /**
   * Closes the peer's links. What it sent before is still delivered; then the rest fails.
   *
   * @param news what the other ranks should hear of it from this one, if anything
   */
  void disconnect(Peer peer, Fault fault, Notice.@Nullable Failed news) {
    if (peer.isConnected() && !peer.isSelf) {
      if (news != null && jobEnd == null && peer.departure() == null && !contexts.areClosed()) {
        // The accused may be alive, and must not go on waiting for ranks that have given it up.
        peer.tell(news);
        membership.tell(new News.Lost(news));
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
  void onDisconnected(Peer peer) {
    boolean hadDeparted = peer.departure() != null;
    if (peer.onRailDisconnected()) {
      Fault fault = Objects.requireNonNull(peer.departure());
      if (!hadDeparted) {
        Recorded.incident(rank, fault.reason());
      }
      onDeparted(peer, fault.kind() == Fault.Kind.RANK_SILENT ? News.How.SILENT : News.How.ENDED);
      peer.routes.takeUnrouted();
      bulk.with(peer).sends().failAll(fault);
      bulk.with(peer).receives().failAll(fault);
    }
  }

  /**
   * Fails the wildcard receives that nobody is left to serve, and watches a sender for the rest.
   */
  void serveWildcards() {
    for (Context context : traffic.waits.awaitingAnySource()) {
      Fault last = watchNext(context.group);
      if (last != null) {
        String reason = "no other rank is left to send; " + last.reason();
        Fault fault = new Fault(last.kind(), last.rank(), reason, null);
        receiver.withdrawAll(context, wanted -> wanted.member == Entry.ANY, fault);
      }
    }
  }

  /** Returns why there is nobody to watch, if there once was somebody. */
  private @Nullable Fault watchNext(Group group) {
    Fault last = null;
    for (int step = 1; step < group.size(); step++) {
      Peer next = peers.get(group.worldRank((group.rank() + step) % group.size()));
      last = next.departure();
      if (last == null) {
        next.routes.markActive();
        break;
      }
    }
    return last;
  }

  private void onDeparted(Peer peer, News.How how) {
    int gone = peer.rank;
    Fault fault = Objects.requireNonNull(peer.departure());
    traffic.wiring.requests().failedRanks.add(gone);
    membership.tell(new News.Departed(gone, how));
    for (Context context : contexts.all()) {
      receiver.withdrawAll(
          context, wanted -> wanted.member != Entry.ANY && wanted.peer() == gone, fault);
    }
    traffic.boards.onDeparted(peer, fault);
    peer.queuedSends().forEach(send -> traffic.sender.withdraw(send, fault));
    bulk.with(peer).receives().endRefused();
    traffic.seeWaits(clock.nanoTime());
    serveWildcards();
  }

  private List<Envelope> refuseEverything(Fault fault) {
    contexts.close(fault);
    traffic.wiring.requests().failedRanks.close(fault);
    membership.tell(new News.Closed(fault));
    List<Envelope> dropped = new ArrayList<>();
    for (Context context : contexts.all()) {
      receiver.withdrawAll(context, _ -> true, fault);
      context.seats.interrupt(Notice.Revoke.EVERYTHING);
      dropped.addAll(receiver.dropAll(context, fault));
    }
    return dropped;
  }
}
