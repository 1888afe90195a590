package io.roundhouse.internal.matching;

import io.roundhouse.internal.observe.Counters.Kind;
import io.roundhouse.internal.observe.Recorded;
import io.roundhouse.internal.rail.Channel;
import io.roundhouse.internal.rail.Pull;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.wire.Handshake;
import io.roundhouse.internal.wire.Notice;
import io.roundhouse.internal.wire.OutgoingFrame;
import java.time.Duration;
import java.util.function.BiConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Links coming and going. What a closed link had not delivered goes over the others: frames at
 * once, since their numbers restore the order and expose duplicates, and chunks by way of {@link
 * Losses}.
 */
final class Failover {
  private static final Logger LOG = LoggerFactory.getLogger(Failover.class);

  private static final long SUSPECT_NANOS = Duration.ofSeconds(1).toNanos();

  private final int rank;
  private final Puller puller;
  private final Departures departures;
  private final BiConsumer<Integer, Handshake> control;

  Failover(int rank, Puller puller, Departures departures, BiConsumer<Integer, Handshake> control) {
    this.rank = rank;
    this.puller = puller;
    this.departures = departures;
    this.control = control;
  }

  /** A working link is the better way, for the control socket may be on the rail that failed. */
  void relay(Peer peer, Handshake handshake) {
    boolean firstLinks = handshake.epoch() == 0 && !(handshake.step() instanceof Handshake.Broken);
    if (firstLinks || !peer.hasRouteUp() || peer.unheardNanos > SUSPECT_NANOS) {
      control.accept(peer.rank, handshake);
    } else {
      peer.tell(new Notice.Negotiation(handshake));
    }
  }

  void onLinkUp(Peer peer, Channel channel) {
    if (departures.dropIfAborted(peer)) {
      return;
    }
    Route route = peer.route(channel.rail());
    if (route.failures > 0) {
      LOG.info("Rank {} uses rail {} to rank {} again", rank, route.traits.name(), peer.rank);
    }
    route.channel = channel;
    route.epoch = channel.epoch();
    route.connecting = false;
    route.everUp = true;
    route.failures = 0;
    route.lastFailure = Route.NO_ANSWER;
    route.pinged = false;
    route.silentNanos = 0;
    route.meter.forget();
    peer.active = true;
    peer.takeUnrouted().forEach(peer::post);
    puller.pull(peer);
  }

  void onLinkDown(Peer peer, MatchingActor.LinkDown link) {
    Route route = peer.route(link.rail());
    route.stopUsing(link.epoch());
    if (peer.loss != null) {
      return;
    }
    if (link.epoch() >= route.epoch) {
      route.epoch = link.epoch();
      route.connecting = false;
      route.changedNanos = System.nanoTime();
      route.lastFailure = link.cause();
      route.failures++;
    }
    if (isHopeless(peer)) {
      departures.disconnect(peer, peer.unreachable());
      return;
    }
    if (route.failures == 1 && peer.departure == null) {
      report(peer, route, link);
    }
    link.salvage().frames().forEach(peer::post);
    peer.tell(
        new Notice.LinkLost(route.pair.remote(), link.epoch(), link.salvage().chunksArrived()));
    peer.losses
        .onClosedHere(link.rail(), link.epoch(), link.salvage().chunks())
        .forEach(pull -> puller.retry(peer, pull));
    puller.pull(peer);
  }

  void onLinkLost(Peer peer, Notice.LinkLost link) {
    Route route = peer.route(link.rail());
    route.stopUsing(link.epoch());
    route.rail.accept(new RailActor.Close(peer.rank, link.epoch(), "the peer has given it up"));
    peer.losses
        .onClosedThere(link.rail(), link.epoch(), link.chunksArrived())
        .forEach(pull -> puller.retry(peer, pull));
  }

  void onUnsent(Peer peer, Channel channel, OutgoingFrame frame) {
    peer.route(channel.rail()).stopUsing(channel.epoch());
    if (peer.gone && peer.departure != null) {
      Departures.discard(frame, peer.departure);
    } else {
      peer.post(frame);
    }
  }

  void onUnpulled(Peer peer, Pull pull, boolean granted) {
    Route route = peer.route(pull.channel().rail());
    route.stopUsing(pull.channel().epoch());
    route.meter.onLost(pull.length());
    if (granted) {
      peer.losses.addPull(pull);
    } else {
      puller.retry(peer, pull);
    }
  }

  private void report(Peer peer, Route route, MatchingActor.LinkDown link) {
    String rail = "rail %s to rank %d".formatted(route.traits.name(), peer.rank);
    LOG.warn("Rank {} goes on without {}, and will try it again: {}", rank, rail, link.cause());
    if (route.everUp) {
      route.count(Kind.FAILOVERS, 1);
      route.count(Kind.RETRANSMISSIONS, link.salvage().frames().size());
      Recorded.incident(rank, rail + " failed: " + link.cause());
    }
  }

  /** Whether another attempt would be pointless: nothing ever worked, or nothing more is needed. */
  private static boolean isHopeless(Peer peer) {
    if (peer.hasRouteUp()) {
      return false;
    }
    return peer.isHostLocal()
        || (peer.departure != null && peer.openRendezvous == 0)
        || peer.routes.stream().allMatch(route -> !route.everUp && route.failures > 0);
  }
}
