package io.roundhouse.internal.route;

import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.wire.LinkSignal;
import java.time.Duration;

/**
 * Watches the network routes of peers that have traffic. A route is given up when it stays silent
 * while another to the same peer is heard; silence on all is a pause, up to a limit. A paused
 * peer's links are closed too if they may hold slots that other peers need. The lower rank of a
 * pair probes what is down, with a new link.
 */
public final class Health {
  static final int TICKS_STAGING = 25;

  /** A longer gap between ticks was this rank's own pause, which counts against nobody. */
  private static final long LONGEST_TICK_NANOS = Duration.ofMillis(400).toNanos();

  private static final long PROBE_PATIENCE_NANOS = Duration.ofSeconds(3).toNanos();
  private static final long PROBE_PAUSE_NANOS = Duration.ofMillis(500).toNanos();
  private static final int MOST_DOUBLINGS_OF_PAUSE = 7;

  private final int rank;

  private final Duration unreachable;
  private long now;
  private long elapsed;

  public Health(int rank, Settings settings, long now) {
    this.rank = rank;
    this.now = now;

    unreachable = settings.timeouts().unreachable();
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
      if (waited > PROBE_PAUSE_NANOS << doublings) {
        route.connect(routes.peer, route.epoch + 1, now);
      }
    }
  }
}
