package io.roundhouse.internal.matching;

import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Notices failed ranks without heartbeats among all. Each rank watches the next live one in a ring,
 * and those that it waits for. Whoever sees a failure tells a few others, who pass it on.
 */
final class Watch {
  private final Group world;
  private final Peers peers;
  private final Receiver receiver;
  private final Departures departures;

  Watch(Group world, Peers peers, Receiver receiver, Departures departures) {
    this.world = world;
    this.peers = peers;
    this.receiver = receiver;
    this.departures = departures;
  }

  void sweep() {
    watchNext(world);
    serveWildcards();
  }

  /** The accused may be alive, and must not go on waiting for ranks that have given it up. */
  void spread(Peer failed, Fault fault) {
    Notice news = new Notice.Failed(fault);
    failed.tell(news);
    peers.gossip(world, news, failed.rank);
  }

  void onNews(Fault fault) {
    if (fault.rank() == world.rank()) {
      departures.abort(
          Fault.rankFailed(world.rank(), "has been given up by the others: " + fault.reason()));
    } else {
      departures.disconnect(peers.get(fault.rank()), fault);
    }
  }

  /**
   * Fails the wildcard receives that nobody is left to serve, and watches a server of the others.
   */
  void serveWildcards() {
    if (receiver.awaitsAnySource()) {
      Map<Group, Optional<Fault>> verdicts = new HashMap<>();
      receiver.failWaiting(
          wanted ->
              wanted.source != Entry.ANY
                  ? null
                  : verdicts
                      .computeIfAbsent(wanted.group, group -> Optional.ofNullable(watchNext(group)))
                      .orElse(null));
    }
  }

  /** Returns why there is nobody to watch, if there once was somebody. */
  private @Nullable Fault watchNext(Group group) {
    Fault last = null;
    for (int step = 1; step < group.size(); step++) {
      Peer peer = peers.get(group.worldRank((group.rank() + step) % group.size()));
      if (peer.departure == null) {
        peer.active = true;
        return null;
      }
      last = peer.departure;
    }
    return last == null
        ? null
        : new Fault(
            last.kind(), last.rank(), "no other rank is left to send; " + last.reason(), null);
  }
}
