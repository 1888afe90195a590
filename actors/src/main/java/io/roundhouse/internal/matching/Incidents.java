package io.roundhouse.internal.matching;

import io.roundhouse.internal.observe.Counters.Kind;
import io.roundhouse.internal.observe.Recorded;
import io.roundhouse.internal.wire.Fault;
import java.util.List;

/** Failures of links, of ranks and of this rank's own actors: passes them on, and records them. */
record Incidents(Matcher matcher) {
  void onLinkDown(MatchingActor.LinkDown link) {
    Peer peer = matcher.peers.get(link.peer());
    matcher.failover.onLinkDown(peer, link);
    Route route = peer.route(link.rail());
    if (peer.loss == null && peer.departure == null && route.everUp && route.failures == 1) {
      route.count(Kind.FAILOVERS, 1);
      route.count(Kind.RETRANSMISSIONS, link.salvage().frames().size());
      Recorded.incident(
          matcher.rank,
          "rail %s to rank %d failed: %s".formatted(route.traits.name(), peer.rank, link.cause()));
    }
  }

  void onDisconnected(Peer peer) {
    boolean announced = peer.departure != null;
    matcher.departures.onDisconnected(peer);
    if (!announced && peer.departure != null) {
      Recorded.incident(matcher.rank, peer.departure.reason());
    }
  }

  /** A faulty actor may have dropped a chunk, so then transfers do not wait for theirs. */
  void onAbort(Fault fault) {
    matcher.departures.abort(fault);
    if (fault.cause() != null) {
      for (Peer peer : matcher.peers.known()) {
        List.copyOf(peer.matched.values()).forEach(it -> matcher.puller.expire(peer, it, fault));
        peer.offered.values().forEach(send -> send.expire(fault));
      }
    }
  }

  /** The command's transfers may be in no queue yet. Those that are have ended with the abort. */
  void onFault(MatchingActor.Command command, Throwable cause) {
    Fault fault = Fault.causedBy("rank " + matcher.rank + " had an internal fault", cause);
    onAbort(fault);
    switch (command) {
      case MatchingActor.Send(Outbound send) -> send.expire(fault);
      case MatchingActor.Receive(Inbound receive) -> receive.fail(fault);
      case MatchingActor.Look(Probe probe) -> probe.fail(fault);
      case Transfers round -> {
        round.sends.forEach(send -> send.expire(fault));
        round.receives.forEach(receive -> receive.fail(fault));
      }
      default -> {}
    }
  }
}
