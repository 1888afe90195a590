package io.roundhouse.internal.peer;

import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.rail.RailContext;
import io.roundhouse.internal.route.Route;
import io.roundhouse.internal.route.Routes;
import io.roundhouse.internal.route.Striper;
import io.roundhouse.internal.route.Topology;
import io.roundhouse.internal.transport.roster.RailPair;
import java.util.ArrayList;
import java.util.List;
import org.agrona.concurrent.NanoClock;
import org.jspecify.annotations.Nullable;

/** The ranks that this one has dealt with. The first dealing sets up the links. */
public final class Peers {
  private final Topology topology;
  private final List<RailContext> rails;
  private final NanoClock clock;
  private final Peer.Limits limits;
  private final Striper striper;
  private final int ownEagerLimit;
  private final @Nullable Peer[] byRank;
  private final List<Peer> known = new ArrayList<>();

  public Peers(Settings settings, Topology topology, List<RailContext> rails, NanoClock clock) {
    this.topology = topology;
    this.rails = rails;
    this.clock = clock;
    ownEagerLimit = settings.messages().eagerLimit();
    striper = new Striper(topology.rules(), settings.pipeline().window());
    byRank = new Peer[topology.pairs().size()];
    // Point-to-point and collective traffic each get half of a peer's share.
    int peers = Math.max(1, byRank.length - 1);
    Settings.Messages messages = settings.messages();
    long payloadBytes = messages.unexpectedPayload() / (2L * peers);
    long share =
        Math.clamp(messages.unexpectedTotal() / (2L * peers), 1L, messages.unexpectedEnvelopes());
    Loans loans =
        new Loans(
            Math.max(0, messages.unexpectedTotal() - share * peers),
            messages.unexpectedEnvelopes());
    limits = new Peer.Limits(share, payloadBytes, topology.maxFrameBytes(), loans);
  }

  public Peer get(int rank) {
    Peer peer = byRank[rank];
    return peer != null ? peer : meet(rank, true);
  }

  /** For a rank that is about to be given up, and so needs no links. */
  public Peer getUnlinked(int rank) {
    Peer peer = byRank[rank];
    return peer != null ? peer : meet(rank, false);
  }

  /** Null unless this rank has dealt with it. */
  public @Nullable Peer find(int rank) {
    return byRank[rank];
  }

  /** A copy, since dealing with them may add others. */
  public List<Peer> known() {
    return List.copyOf(known);
  }

  private Peer meet(int rank, boolean link) {
    List<Route> all = new ArrayList<>();
    for (RailPair pair : topology.pairs().get(rank)) {
      RailContext rail = rails.get(pair.local());
      all.add(
          new Route(pair, topology.rules().rails().get(pair.local()), rail.rail(), rail.copy()));
    }
    Routes routes = new Routes(rank, all, striper);
    if (link) {
      routes.connect(clock.nanoTime());
    }
    Peer peer =
        new Peer(rank == topology.rank(), routes, limits, ownEagerLimit, topology.firstSequence());
    byRank[rank] = peer;
    known.add(peer);
    return peer;
  }
}
