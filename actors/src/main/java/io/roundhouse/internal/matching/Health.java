package io.roundhouse.internal.matching;

import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.rail.Channel;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.wire.Ping;
import java.time.Duration;
import java.util.List;

/**
 * Watches the network routes of peers that have traffic. A route is given up when it stays silent
 * while another to the same peer is heard; silence on all is a pause, up to a limit. The lower rank
 * of a pair probes what is down, with a new link.
 */
final class Health {
  /** A longer gap between ticks was this rank's own pause, which counts against nobody. */
  private static final long LONGEST_TICK_NANOS = Duration.ofMillis(400).toNanos();

  private static final long PROBE_PATIENCE_NANOS = Duration.ofSeconds(3).toNanos();
  private static final long PROBE_PAUSE_NANOS = Duration.ofMillis(500).toNanos();
  private static final int MOST_DOUBLINGS_OF_PAUSE = 7;

  private final int rank;
  private final Peers peers;
  private final Departures departures;
  private final Duration silence;
  private final Duration unreachable;
  private long lastTickNanos = System.nanoTime();

  Health(int rank, Peers peers, Departures departures, Settings settings) {
    this.rank = rank;
    this.peers = peers;
    this.departures = departures;
    silence = settings.rails().silence();
    unreachable = settings.timeouts().unreachable();
  }

  void tick() {
    long now = System.nanoTime();
    long elapsed = Math.min(now - lastTickNanos, LONGEST_TICK_NANOS);
    lastTickNanos = now;
    // News of a failure goes to ranks that may be new.
    for (Peer peer : List.copyOf(peers.known())) {
      if (peer.isSelf || peer.loss != null || peer.isHostLocal()) {
        continue;
      }
      boolean responsive =
          peer.routes.stream().anyMatch(route -> route.isUp() && (route.heard || !route.pinged));
      peer.unheardNanos = responsive ? 0 : peer.unheardNanos + elapsed;
      if (peer.unheardNanos > unreachable.toNanos()) {
        departures.disconnect(peer, peer.unreachable());
        continue;
      }
      watch(peer, now, elapsed);
      if (rank < peer.rank) {
        peer.routes.forEach(route -> probe(peer, route, now));
      }
    }
  }

  static void onPong(Route route, Channel channel) {
    if (route.pinged && channel.equals(route.channel)) {
      route.pinged = false;
      route.bestRoundTripNanos =
          Math.min(route.bestRoundTripNanos, System.nanoTime() - route.pingedNanos);
    }
  }

  private void watch(Peer peer, long now, long elapsed) {
    boolean peerIsAlive = peer.routes.stream().anyMatch(route -> route.heard);
    boolean inDoubt =
        peer.active
            || peer.routes.stream()
                .anyMatch(
                    route -> route.isUp() && (route.pinged || route.meter.chunksInFlight() > 0));
    peer.active = false;
    for (Route route : peer.routes) {
      Channel channel = route.channel;
      if (channel == null) {
        route.heard = false;
        continue;
      }
      if (route.heard || !route.pinged) {
        route.silentNanos = 0;
      } else if (peerIsAlive) {
        route.silentNanos += elapsed;
      }
      route.heard = false;
      if (route.silentNanos >= silence.toNanos()) {
        close(peer, route, "it was silent for " + silence.toMillis() + " ms");
      } else if (inDoubt && !route.pinged) {
        route.pinged = true;
        route.pingedNanos = now;
        route.rail.accept(new RailActor.Post(channel, Ping.QUESTION));
      }
    }
  }

  private static void probe(Peer peer, Route route, long now) {
    long waited = now - route.changedNanos;
    if (route.connecting) {
      if (waited > PROBE_PATIENCE_NANOS && (route.everUp || peer.hasRouteUp())) {
        route.changedNanos = now;
        close(peer, route, "it did not answer");
      }
    } else if (!route.isUp() && route.failures > 0) {
      // A pair of rails that has never worked probably never will.
      int doublings = route.everUp ? 0 : Math.min(route.failures, MOST_DOUBLINGS_OF_PAUSE);
      if (waited > PROBE_PAUSE_NANOS << doublings) {
        route.connect(peer.rank, route.epoch + 1, now);
      }
    }
  }

  private static void close(Peer peer, Route route, String cause) {
    route.stopUsing(route.epoch);
    route.rail.accept(new RailActor.Close(peer.rank, route.epoch, cause));
  }
}
