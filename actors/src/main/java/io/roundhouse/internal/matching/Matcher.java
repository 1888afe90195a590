package io.roundhouse.internal.matching;

import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.wire.Handshake;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** The matching actor's state, put together. It belongs to the rank's first event loop. */
public final class Matcher {
  final int rank;
  final Peers peers;
  final Puller puller;
  final Receiver receiver;
  final Sender sender;
  final Revocations revocations;
  final Mismatches mismatches;
  final Departures departures;
  final Failover failover;
  final Health health;
  final Groups groups = new Groups();
  final Agreements agreements;
  final Watch watch;
  final Stalls stalls;
  final Blocks blocks;
  final Arrivals arrivals;
  private final Waits waits;
  private final Optional<Deadlines> deadlines;
  private final Refusals refusals = new Refusals();

  /** {@code rails} is read only once a message arrives, so it may be filled in later. */
  public Matcher(
      Settings settings,
      Topology topology,
      List<Consumer<RailActor.Command>> rails,
      BiConsumer<Integer, Handshake> control) {
    rank = topology.rank();
    Striper striper = new Striper(topology.rules(), settings.pipeline().window());
    peers = new Peers(topology, rails, settings.messages(), striper);
    puller = new Puller(new ChunkRequests(settings.pipeline(), striper), refusals);
    receiver =
        new Receiver(
            peers,
            refusals,
            new Delivery(puller),
            new Advertiser(settings, striper),
            settings.limits().transfers());
    sender = new Sender(peers, refusals, receiver, settings);
    revocations = new Revocations(peers, refusals, sender, receiver, puller, groups);
    mismatches = new Mismatches(peers, receiver, revocations, groups);
    departures =
        new Departures(
            rank, peers, refusals, sender, receiver, puller, settings.timeouts().close());
    failover = new Failover(rank, puller, departures, control);
    health = new Health(rank, peers, departures, settings);
    blocks = new Blocks(peers, sender, receiver, mismatches);
    agreements = new Agreements(peers, refusals, topology.maxFrameBytes());
    watch = new Watch(Group.world(rank, topology.pairs().size()), peers, receiver, departures);
    waits = new Waits(peers, receiver);
    deadlines =
        settings
            .timeouts()
            .operation()
            .map(limit -> new Deadlines(peers, sender, receiver, puller, limit));
    stalls = new Stalls(rank, peers, waits, agreements, groups, settings.timeouts().stallReport());
    departures.listen(
        watch::spread,
        () -> {
          agreements.advanceAll();
          watch.serveWildcards();
        });
    arrivals = new Arrivals(this);
  }

  /** Looks at what waits: for a mismatch, a failed rank, a stall or a deadline. */
  void sweep() {
    mismatches.sweep();
    if (!refusals.isClosed()) {
      watch.sweep();
    }
    agreements.advanceAll();
    long now = System.nanoTime();
    Waits.Found found = waits.walk(now, stalls.filter(now));
    stalls.sweep(found.picked(), now);
    deadlines.ifPresent(limit -> limit.sweep(found.earliestNanos(), now));
  }

  public Arrivals arrivals() {
    return arrivals;
  }

  public Blocks blocks() {
    return blocks;
  }
}
