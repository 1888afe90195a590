package io.roundhouse.internal.matching;

import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.wire.Notice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The ranks that this one has dealt with. The first dealing sets up the links. */
final class Peers {
  private final Topology topology;
  private final List<Consumer<RailActor.Command>> rails;
  private final Peer.Limits limits;
  private final Striper striper;
  private final @Nullable Peer[] byRank;
  private final List<Peer> known = new ArrayList<>();

  Peers(
      Topology topology,
      List<Consumer<RailActor.Command>> rails,
      Settings.Messages settings,
      Striper striper) {
    this.striper = striper;
    this.topology = topology;
    this.rails = rails;
    int size = topology.pairs().size();
    byRank = new Peer[size];
    // Point-to-point and collective traffic each get half of a peer's share.
    long payloadBytes = settings.unexpectedPayload() / (2L * Math.max(1, size - 1));
    limits =
        new Peer.Limits(settings.unexpectedEnvelopes(), payloadBytes, topology.maxFrameBytes());
  }

  Peer get(int rank) {
    Peer peer = byRank[rank];
    return peer != null ? peer : meet(rank);
  }

  /** Tells the members 1, 2, 4, ... ahead, so that news gets round although some of them fail. */
  void gossip(Group group, Notice news, int butRank) {
    for (long ahead = 1; ahead < group.size(); ahead *= 2) {
      int rank = group.worldRank((int) ((group.rank() + ahead) % group.size()));
      if (rank != butRank) {
        get(rank).tell(news);
      }
    }
  }

  List<Peer> known() {
    return Collections.unmodifiableList(known);
  }

  private Peer meet(int rank) {
    List<Route> routes = new ArrayList<>();
    for (RailPair pair : topology.pairs().get(rank)) {
      Route route =
          new Route(pair, topology.rules().rails().get(pair.local()), rails.get(pair.local()));
      route.connect(rank, 0, System.nanoTime());
      routes.add(route);
    }
    Peer peer =
        new Peer(rank, rank == topology.rank(), routes, striper, limits, topology.firstSequence());
    byRank[rank] = peer;
    known.add(peer);
    return peer;
  }
}
