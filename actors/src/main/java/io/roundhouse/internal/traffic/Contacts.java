package io.roundhouse.internal.traffic;

import io.roundhouse.internal.bulk.Turns;
import io.roundhouse.internal.config.ChunkSizes;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.peer.Peer;
import io.roundhouse.internal.rail.RailContext;
import io.roundhouse.internal.route.Route;
import io.roundhouse.internal.route.Routes;
import io.roundhouse.internal.route.Striper;
import io.roundhouse.internal.route.Topology;
import io.roundhouse.internal.transfer.Refusals;
import io.roundhouse.internal.transport.roster.RailPair;
import java.util.ArrayList;
import java.util.List;
import org.agrona.concurrent.NanoClock;
import org.jspecify.annotations.Nullable;

/** The ranks that this one has dealt with. The first dealing sets up the links. */
public final class Contacts {
  private final Topology topology;
  private final List<RailContext> rails;
  private final NanoClock clock;
  private final Refusals refusals;
  private final Peer.Limits limits;
  private final Striper striper;
  private final ChunkSizes sizes;
  private final Turns turns;
  private final @Nullable Contact[] byRank;
  private final List<Contact> known = new ArrayList<>();

  public Contacts(
      Settings settings,
      Topology topology,
      List<RailContext> rails,
      Refusals refusals,
      NanoClock clock) {
    this.topology = topology;
    this.rails = rails;
    this.refusals = refusals;
    this.clock = clock;
    striper = new Striper(topology.rules(), settings.pipeline().window());
    sizes = ChunkSizes.of(settings.pipeline());
    turns = new Turns(settings.pipeline().portWindow());
    byRank = new Contact[topology.pairs().size()];
    // Point-to-point and collective traffic each get half of a peer's share.
    long payloadBytes =
        settings.messages().unexpectedPayload() / (2L * Math.max(1, byRank.length - 1));
    limits =
        new Peer.Limits(
            settings.messages().unexpectedEnvelopes(), payloadBytes, topology.maxFrameBytes());
  }

  public Contact get(int rank) {
    Contact contact = byRank[rank];
    return contact != null ? contact : meet(rank);
  }

  /** A copy, since dealing with them may add others. */
  public List<Contact> known() {
    return List.copyOf(known);
  }

  private Contact meet(int rank) {

    List<Route> all = new ArrayList<>();
    for (RailPair pair : topology.pairs().get(rank)) {
      RailContext rail = rails.get(pair.local());
      all.add(
          new Route(pair, topology.rules().rails().get(pair.local()), rail.rail(), rail.copy()));
    }
    Routes routes = new Routes(rank, all, striper, clock.nanoTime());
    Peer peer = new Peer(rank == topology.rank(), routes, limits, topology.firstSequence());
    Contact contact = new Contact(peer, refusals, sizes, turns, clock);
    byRank[rank] = contact;
    known.add(contact);
    return contact;
  }
}
