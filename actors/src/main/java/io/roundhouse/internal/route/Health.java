package io.roundhouse.internal.route;

import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.observe.Counters;
import io.roundhouse.internal.observe.Recorded;
import io.roundhouse.internal.rail.Lane;
import io.roundhouse.internal.rail.RailEvent;
import io.roundhouse.internal.transport.Logging;
import io.roundhouse.internal.wire.LinkSignal;
import io.roundhouse.internal.wire.OutgoingFrame;
import java.time.Duration;
import org.agrona.concurrent.NanoClock;
import org.slf4j.Logger;

/**
 * Keeps routes up to date as their links come and go, and says when that is worth a warning.
 *
 * <p>It watches the network routes of peers that have traffic. A route is given up when it stays
 * silent while another to the same peer is heard; silence on all is a pause, up to a limit. A
 * paused peer's links are closed too if they may hold slots that other peers need. The lower rank
 * of a pair probes what is down, with a new link.
 */
public final class Health {
  static final int TICKS_STAGING = 25;

  private static final Logger LOG = Logging.of(Health.class);

  /** A longer gap between ticks was this rank's own pause, which counts against nobody. */
  private static final long LONGEST_TICK_NANOS = Duration.ofMillis(400).toNanos();

  private static final long PROBE_PATIENCE_NANOS = Duration.ofSeconds(3).toNanos();
  private static final long PROBE_PAUSE_NANOS = Duration.ofMillis(500).toNanos();
  private static final int LEAST_PROBES = 4;
  private static final int MOST_DOUBLINGS_OF_PAUSE = 7;

  private final int rank;
  private final NanoClock clock;
  private final Duration unreachable;
  private final long probePauseNanos;
  private long now;
  private long elapsed;

  public Health(int rank, Settings settings, NanoClock clock) {
    this.rank = rank;
    this.clock = clock;
    now = clock.nanoTime();
    unreachable = settings.timeouts().unreachable();
    probePauseNanos = Math.min(PROBE_PAUSE_NANOS, unreachable.toNanos() / LEAST_PROBES);
  }

  public void onLinkUp(Routes routes, Lane lane) {
    Route route = routes.on(lane.rail);
    if (routes.isUndecided()) {
      routes.keepTransport();
      routes.all().stream()
          .filter(other -> other.failures > 0)
          .forEach(other -> warn(other, routes.peer));
    }
    if (route.failures > 0) {
      LOG.info("Rank {} uses rail {} to rank {} again", rank, route.traits.name(), routes.peer);
    }
    route.lane = lane;
    route.wireRoundTripNanos = lane.roundTripNanos;
    route.isFull = false;
    route.epoch = lane.link.epoch();
    route.connecting = false;
    route.everUp = true;
    route.failures = 0;
    route.failedLocally = false;
    route.lastFailure = Route.NO_ANSWER;
    route.pinged = false;
    route.silentNanos = 0;
    route.meter.forget();
    routes.active = true;
    for (OutgoingFrame frame : routes.takeUnrouted()) {
      routes.post(frame);
    }
  }

  public void onLinkDown(Route route, RailEvent.LinkDown link) {
    if (link.epoch() >= route.epoch) {
      route.epoch = link.epoch();
      route.connecting = false;
      route.changedNanos = clock.nanoTime();
      route.lastFailure = link.cause();
      route.failedLocally = link.isLocal();
      route.failures++;
    }
  }

  /** Logs and counts a route's first failure in a row. */
  public void report(Route route, RailEvent.LinkDown link) {
    if (route.failures != 1) {
      return;
    }
    warn(route, link.peer());
    if (route.everUp) {
      route.count(Counters.Kind.FAILOVERS, 1);
      route.count(Counters.Kind.RETRANSMISSIONS, link.frames().size());
      Recorded.incident(
          rank,
          "rail %s to rank %d failed: %s"
              .formatted(route.traits.name(), link.peer(), link.cause()));
    }
  }

  /** Call it before a round of {@link #check}s. */
  public void onTick(long nanos) {
    elapsed = Math.min(nanos - now, LONGEST_TICK_NANOS);
    now = nanos;
  }

  /**
   * Returns false if the peer has been out of reach for too long.
   *
   * @param othersWait whether another peer, which answers, has large messages under way
   */
  public boolean check(Routes routes, boolean othersWait) {
    boolean responsive =
        routes.all().stream().anyMatch(route -> route.isUp() && (route.heard || !route.pinged));
    routes.unheardNanos = responsive ? 0 : routes.unheardNanos + elapsed;
    if (routes.unheardNanos > unreachable.toNanos()) {
      return false;
    }
    watch(routes, othersWait);
    if (rank < routes.peer && !routes.isUndecided()) {
      routes.all().forEach(route -> probe(routes, route));
    }
    return true;
  }

  private void watch(Routes routes, boolean othersWait) {
    boolean peerIsAlive = routes.all().stream().anyMatch(route -> route.heard);
    boolean inDoubt =
        routes.active
            || routes.all().stream()
                .anyMatch(
                    route -> route.isUp() && (route.pinged || route.meter.chunksInFlight() > 0));
    routes.active = false;
    for (Route route : routes.all()) {
      if (!route.isUp()) {
        route.heard = false;
        continue;
      }
      if (route.heard || !route.pinged) {
        route.silentNanos = 0;
      } else if (peerIsAlive
          || (othersWait && (route.ticksStaging > 0 || route.meter.chunksInFlight() > 0))) {
        route.silentNanos += elapsed;
      }
      route.ticksStaging -= route.heard && route.ticksStaging > 0 ? 1 : 0;
      route.heard = false;
      Duration silence = route.traits.silence();
      if (route.silentNanos >= silence.toNanos()) {
        route.breakOff(routes.peer, "it was silent for " + silence.toMillis() + " ms");
      } else if (inDoubt && !route.pinged) {
        route.pinged = true;
        route.pingedNanos = now;
        route.post(LinkSignal.PING);
      }
    }
  }

  private void probe(Routes routes, Route route) {
    long waited = now - route.changedNanos;
    if (route.connecting) {
      if (waited > PROBE_PATIENCE_NANOS && (route.everUp || routes.anyUp())) {
        route.changedNanos = now;
        route.giveUp(routes.peer);
      }
    } else if (!route.isUp() && route.failures > 0) {
      // A pair of rails that has never worked probably never will.
      int doublings = route.everUp ? 0 : Math.min(route.failures, MOST_DOUBLINGS_OF_PAUSE);
      // The limit on silence is running, so a peer without a route gets its first try at once.
      boolean isUrgent = route.everUp && route.failures == 1 && !routes.anyUp();
      if (isUrgent || waited > probePauseNanos << doublings) {
        route.connect(routes.peer, route.epoch + 1, now);
      }
    }
  }

  private void warn(Route route, int peer) {
    LOG.warn(
        "Rank {} goes on without rail {} to rank {}, and will try it again: {}",
        rank,
        route.traits.name(),
        peer,
        route.lastFailure);
  }
}
