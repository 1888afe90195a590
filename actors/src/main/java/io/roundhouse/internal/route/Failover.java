package io.roundhouse.internal.route;

import io.roundhouse.internal.observe.Counters;
import io.roundhouse.internal.observe.Recorded;
import io.roundhouse.internal.rail.Lane;
import io.roundhouse.internal.rail.RailEvent;
import io.roundhouse.internal.wire.LinkSetup;
import io.roundhouse.internal.wire.OutgoingFrame;
import java.time.Duration;
import org.agrona.concurrent.NanoClock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps routes up to date as their links come and go, and says when that is worth a warning. */
public final class Failover {
  private static final Logger LOG = LoggerFactory.getLogger(Failover.class);
  private static final long SUSPECT_NANOS = Duration.ofSeconds(1).toNanos();

  private final int rank;
  private final NanoClock clock;

  public Failover(int rank, NanoClock clock) {
    this.rank = rank;
    this.clock = clock;
  }

  /** A working link is the better way, for the control socket may be on the rail that failed. */
  public static boolean goesByLink(Routes routes, LinkSetup setup) {
    boolean firstLinks = setup.epoch() == 0 && !(setup.step() instanceof LinkSetup.Broken);
    return !firstLinks && routes.anyUp() && routes.unheardNanos <= SUSPECT_NANOS;
  }

  /** Whether all that is left is routes which have never worked, or cannot fail by themselves. */
  public static boolean isHopeless(Routes routes) {
    return routes.isHostLocal()
        || routes.all().stream().allMatch(route -> !route.everUp && route.failures > 0);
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

  private void warn(Route route, int peer) {
    LOG.warn(
        "Rank {} goes on without rail {} to rank {}, and will try it again: {}",
        rank,
        route.traits.name(),
        peer,
        route.lastFailure);
  }
}
