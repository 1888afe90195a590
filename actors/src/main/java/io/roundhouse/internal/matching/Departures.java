package io.roundhouse.internal.matching;

import io.roundhouse.internal.observe.Recorded;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import io.roundhouse.internal.wire.OutgoingFrame;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ranks leaving the job, in order or not. A closing rank tells its peers that it will start nothing
 * more, and stays until each has taken what it sent, or is gone.
 */
final class Departures {
  private static final Logger LOG = LoggerFactory.getLogger(Departures.class);

  private static final int MOST_NAMED = 8;

  private final int rank;
  private final Peers peers;
  private final Refusals refusals;
  private final Sender sender;
  private final Receiver receiver;
  private final Puller puller;
  private final Duration patience;
  private final List<Runnable> onClosed = new ArrayList<>();
  private BiConsumer<Peer, Fault> onFailure = (_, _) -> {};
  private long closingSinceNanos;
  private @Nullable Fault aborted;
  private Runnable onDeparture = () -> {};

  Departures(
      int rank,
      Peers peers,
      Refusals refusals,
      Sender sender,
      Receiver receiver,
      Puller puller,
      Duration patience) {
    this.rank = rank;
    this.peers = peers;
    this.refusals = refusals;
    this.sender = sender;
    this.receiver = receiver;
    this.puller = puller;
    this.patience = patience;
  }

  /** The second also runs when this rank closes. */
  void listen(BiConsumer<Peer, Fault> onFailure, Runnable onDeparture) {
    this.onFailure = onFailure;
    this.onDeparture = onDeparture;
  }

  void close(Runnable whenDone) {
    Fault closed = Fault.rankFailed(rank, "has closed its Roundhouse");
    warnOfUnreceived(refuseEverything(closed));
    closingSinceNanos = System.nanoTime();
    onClosed.add(whenDone);
  }

  /** Fails everything at once, without waiting for any peer. */
  void abort(Fault fault) {
    refusals.close(fault);
    aborted = fault;
    peers.known().forEach(this::dropIfAborted);
    refuseEverything(fault);
    if (fault.cause() != null) {
      // A faulty actor may have dropped a chunk, so transfers do not wait for theirs.
      for (Peer peer : peers.known()) {
        List.copyOf(peer.matched.values()).forEach(receive -> puller.expire(peer, receive, fault));
        peer.offered.values().forEach(send -> send.expire(fault));
      }
    }
  }

  /** Says nothing more, or peers would fail with this rank's own error and not with its end. */
  boolean dropIfAborted(Peer peer) {
    if (aborted != null) {
      peer.routes.forEach(route -> route.stopUsing(Long.MAX_VALUE));
      disconnect(peer, aborted);
    }
    return aborted != null;
  }

  /** Call it after every message while {@link #isClosing}. */
  void continueClosing() {
    boolean done = true;
    for (Peer peer : peers.known()) {
      if (peer.isSelf || peer.gone) {
        continue;
      }
      boolean stalled =
          !peer.credits(false).stalled.isEmpty() || !peer.credits(true).stalled.isEmpty();
      // Behind the last word on every large message, so that the farewell confirms those too.
      if (!peer.closingSent && !stalled && peer.openRendezvous == 0) {
        peer.closingSent = true;
        peer.tell(new Notice.Closing());
      }
      // A peer that was only watched may be paused, and loses nothing if this rank just goes.
      boolean needless =
          !peer.hasCarriedMessages() && System.nanoTime() - closingSinceNanos > patience.toNanos();
      done &=
          (peer.farewellReceived || needless) && peer.openRendezvous == 0 && peer.offered.isEmpty();
    }
    if (done) {
      onClosed.forEach(Runnable::run);
      onClosed.clear();
    }
  }

  boolean isClosing() {
    return !onClosed.isEmpty();
  }

  void onPeerClosing(Peer peer) {
    depart(peer, Fault.rankFailed(peer.rank, "has closed its Roundhouse"));
    peer.farewellIfDue();
  }

  /** Closes the peer's links. What it sent before is still delivered; then the rest fails. */
  void disconnect(Peer peer, Fault fault) {
    disconnect(peer, fault, true);
  }

  /** A rank that was never reached may have left in good order, and whoever needs it finds out. */
  void onEnded(Peer peer, Fault fault) {
    disconnect(peer, fault, peer.routes.stream().anyMatch(route -> route.everUp));
  }

  private void disconnect(Peer peer, Fault fault, boolean isNews) {
    if (peer.loss == null && !peer.isSelf) {
      if (isNews && peer.departure == null && !refusals.isClosed()) {
        onFailure.accept(peer, fault);
      }
      peer.loss = fault;
      for (Route route : peer.routes) {
        route.rail.accept(new RailActor.Disconnect(peer.rank, fault.reason()));
      }
    }
  }

  /** One rail has handed back all that it held for the peer. */
  void onDisconnected(Peer peer) {
    if (++peer.railsDisconnected == peer.routes.size()) {
      Fault loss = Objects.requireNonNull(peer.loss);
      if (peer.departure == null) {
        Recorded.incident(rank, loss.reason());
      }
      Fault fault = depart(peer, loss);
      peer.gone = true;
      peer.takeUnrouted().forEach(frame -> discard(frame, fault));
      sender.fail(peer, send -> fault);
      peer.retries.addAll(peer.losses.clear());
      puller.failAll(peer, fault);
    }
  }

  static void discard(OutgoingFrame frame, Fault fault) {
    if (frame instanceof Outbound send && send.envelope().eager()) {
      send.end(fault);
    }
  }

  private Fault depart(Peer peer, Fault cause) {
    Fault fault = Objects.requireNonNullElse(peer.departure, cause);
    peer.departure = fault;
    receiver.failWaiting(wanted -> wanted.isFrom(peer.rank) ? fault : null);
    sender.failStalled(peer, send -> fault);
    puller.endRefused(peer);
    onDeparture.run();
    return fault;
  }

  private List<Envelope> refuseEverything(Fault fault) {
    refusals.close(fault);
    receiver.failWaiting(wanted -> fault);
    onDeparture.run();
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
