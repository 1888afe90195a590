package io.roundhouse.internal.route;

import io.roundhouse.internal.config.Settings.Rails.Policy;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Chooses among a peer's routes, by the rule for the message's size. */
public final class Striper {
  /** Round trips are noisy, so a later rail must be clearly quicker to take small messages. */
  private static final double CLEARLY_QUICKER = 0.7;

  private final RailRules rules;
  private final int window;
  private final List<Route> candidates = new ArrayList<>();

  public Striper(RailRules rules, int window) {
    this.rules = rules;
    this.window = window;
  }

  /** The route for a frame with this much payload; null if none is up. */
  @Nullable Route forFrame(List<Route> routes, long payloadBytes) {

    Policy policy = findCandidates(routes, payloadBytes);
    if (candidates.isEmpty()) {
      return null;
    }
    if (policy == Policy.PER_RANK) {
      return ownRail();
    }
    Route best = candidates.getFirst();
    for (int i = 1; i < candidates.size(); i++) {
      Route route = candidates.get(i);
      // A route that has not been timed yet is not thereby slower.
      if (best.bestRoundTripNanos != Long.MAX_VALUE
          && route.bestRoundTripNanos < CLEARLY_QUICKER * best.bestRoundTripNanos) {
        best = route;
      }
    }
    return best;
  }

  /** See {@link Routes#forChunk}. */
  @Nullable Route forChunk(List<Route> routes, long messageBytes, int length, long unaskedBytes) {
    Policy policy = findCandidates(routes, messageBytes);
    if (candidates.size() <= 1) {
      return candidates.isEmpty() ? null : ifRoom(candidates.getFirst());
    }
    return switch (policy) {
      case ADAPTIVE -> soonest(length, unaskedBytes);
      case WEIGHTED, ROUND_ROBIN -> inTurn(length, policy == Policy.WEIGHTED);
      case PER_RANK -> ifRoom(ownRail());
    };
  }

  private Policy findCandidates(List<Route> routes, long bytes) {
    RailRules.Rule rule = rules.forSize(bytes);
    candidates.clear();
    for (int pass = 0; pass < 2 && candidates.isEmpty(); pass++) {
      for (int i = 0; i < routes.size(); i++) {
        Route route = routes.get(i);
        if (route.isUp() && (pass > 0 || rule.rails().get(route.pair.local()))) {
          candidates.add(route);
        }
      }
    }
    return rule.policy();
  }

  /**
   * Any rail with room pulls while there is plenty to do. Near the end, a slow one would finish
   * last, so the chunk waits for the rail that would deliver it first.
   */
  private @Nullable Route soonest(int length, long unaskedBytes) {
    double bytes = (double) unaskedBytes;
    double bytesPerNano = 0;
    double soonestOfAll = Double.MAX_VALUE;
    Route best = null;
    for (Route route : candidates) {
      double nanos = route.meter.nanosToDeliver(length);
      bytes += (double) route.meter.bytesInFlight();
      bytesPerNano += route.meter.bytesPerNano();
      soonestOfAll = Math.min(soonestOfAll, nanos);
      if (ifRoom(route) != null && (best == null || nanos < best.meter.nanosToDeliver(length))) {
        best = route;
      }
    }
    if (best == null
        || best.meter.nanosToDeliver(length) > Math.max(soonestOfAll, bytes / bytesPerNano)) {
      return null;
    }
    for (Route route : candidates) {
      if (!route.equals(best)) {
        route.meter.onPassedOver();
      }
    }
    return best;
  }

  /** Smooth weighted round robin, by bytes. */
  private @Nullable Route inTurn(int length, boolean weighted) {
    Route next = candidates.getFirst();
    double weights = 0;
    for (Route route : candidates) {
      next = route.share > next.share ? route : next;
      weights += weighted ? route.traits.weight() : 1;
    }
    if (ifRoom(next) == null) {
      return null;
    }
    for (Route route : candidates) {
      route.share += length * (weighted ? route.traits.weight() : 1) / weights;
    }
    next.share -= length;
    return next;
  }

  private Route ownRail() {
    return candidates.get(rules.localRank() % candidates.size());
  }

  private @Nullable Route ifRoom(Route route) {
    return route.meter.chunksInFlight() < window ? route : null;
  }
}
