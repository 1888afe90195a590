package io.roundhouse.internal.matching;

import io.roundhouse.internal.observe.Counters.Kind;
import io.roundhouse.internal.rail.Pull;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import io.roundhouse.internal.wire.NoticeFrame;
import io.roundhouse.internal.wire.OutgoingFrame;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** What the matching actor knows of one rank, which may be this one. */
final class Peer {
  final int rank;
  final boolean isSelf;
  final List<Route> routes;
  final Sequencer arrivals;
  final int maxFrameBytes;

  /** Sends that wait for the peer's grants, by message id. */
  final Long2ObjectHashMap<Outbound> offered = new Long2ObjectHashMap<>();

  /** Receives that have matched one of the peer's large messages, by its id. */
  final Long2ObjectHashMap<Inbound> matched = new Long2ObjectHashMap<>();

  /** Whether a chunk was granted or has arrived since the last sweep. */
  boolean chunksMoved;

  /** Eager sends leave in order, so if any is stuck, this one is. */
  @Nullable Outbound latestEager;

  /** An earlier one that a sweep has found stuck. */
  @Nullable Outbound stuckEager;

  /** Matched receives with chunks still to ask for, oldest first. */
  final ArrayDeque<Inbound> pulling = new ArrayDeque<>(0);

  /** The bytes of those that have not been asked for. */
  long unaskedBytes;

  /** Chunks to ask for again. */
  final ArrayDeque<Pull> retries = new ArrayDeque<>(0);

  /** Refused chunks of collectives, whose receives wait to learn why. */
  final List<Pull> refused = new ArrayList<>(0);

  final Losses losses = new Losses();

  /** This rank's advertised receives. */
  final List<Advertiser.Offer> offers = new ArrayList<>(0);

  /** The peer's advertised receives. */
  final Advertisements advertisements = new Advertisements();

  /** The peer's blocks that have not been read, in turn. */
  final ArrayDeque<MatchingActor.Block> blocks = new ArrayDeque<>(0);

  /** The receive that awaits the peer's next block. */
  @Nullable Inbound taker;

  /** Whether {@link Blocks} has it among those to settle. */
  boolean listed;

  /** Whether there has been traffic since its routes were last pinged. */
  boolean active;

  /** For how long no route has been up, or has answered its ping. */
  long unheardNanos;

  int railsDisconnected;

  /** The peer's messages whose payload is still with it, matched or not. */
  int openRendezvous;

  /** Why no more messages will come from the peer: it is closing, or gone. */
  @Nullable Fault departure;

  /** Why its links are being closed, once they are. */
  @Nullable Fault loss;

  /** Whether its links are down for good. */
  boolean gone;

  boolean closingSent;
  boolean farewellReceived;

  private final Credits pointToPoint;
  private final Credits collective;
  private final List<OutgoingFrame> unrouted = new ArrayList<>();
  private final Striper striper;
  private long nextSequence;
  private boolean farewellSent;

  Peer(
      int rank,
      boolean isSelf,
      List<Route> routes,
      Striper striper,
      Limits limits,
      long firstSequence) {
    this.rank = rank;
    this.isSelf = isSelf;
    this.routes = routes;
    this.striper = striper;
    nextSequence = firstSequence;
    arrivals = new Sequencer(firstSequence);
    maxFrameBytes = limits.maxFrameBytes();
    pointToPoint = new Credits(limits.envelopes(), limits.payloadBytes());
    collective = new Credits(limits.envelopes(), limits.payloadBytes());
  }

  /** What one peer may use, in each traffic class. */
  record Limits(long envelopes, long payloadBytes, int maxFrameBytes) {}

  Credits credits(boolean forCollective) {
    return forCollective ? collective : pointToPoint;
  }

  long nextSequence() {
    return nextSequence++;
  }

  long upcomingSequence() {
    return nextSequence;
  }

  Route route(int rail) {
    for (int i = 0; i < routes.size(); i++) {
      Route route = routes.get(i);
      if (route.pair.local() == rail) {
        return route;
      }
    }
    throw new IllegalStateException("rail " + rail + " does not lead to rank " + rank);
  }

  /** Sends a numbered frame on the best route that is up, or keeps it until one is. */
  void post(OutgoingFrame frame) {
    active = true;
    long payload = frame instanceof Outbound send ? send.envelope().inlineBytes() : 0;
    Route route = striper.forFrame(routes, payload);
    if (route == null || route.channel == null) {
      unrouted.add(frame);
      return;
    }
    route.count(Kind.BYTES_SENT, payload);
    if (!frame.isBlock() || !route.channel.tryWriteBlock(frame)) {
      route.rail.accept(new RailActor.Post(route.channel, frame));
    }
  }

  void tell(Notice notice) {
    if (!gone) {
      post(new NoticeFrame(nextSequence(), notice, maxFrameBytes));
    }
  }

  /** Counts one of the peer's messages as received, which gives the peer credit. */
  void creditFor(Envelope envelope) {
    Credits credits = credits(envelope.isCollective());
    if (credits.receive(envelope)) {
      Notice.Credit credit = credits.announce(envelope.isCollective());
      if (isSelf) {
        credits.onCredit(credit);
      } else {
        tell(credit);
      }
    }
  }

  /** Call it when one of the peer's large messages needs nothing more from the peer. */
  void endRendezvous() {
    openRendezvous--;
    farewellIfDue();
  }

  /** Lets a closing peer go once none of its payload is needed. */
  void farewellIfDue() {
    if (departure != null && openRendezvous == 0 && !farewellSent) {
      farewellSent = true;
      tell(new Notice.Farewell());
    }
  }

  /** The largest chunk that every route can take, and would deliver in this time. */
  long chunkFor(long nanos) {
    long bytes = Long.MAX_VALUE;
    for (int i = 0; i < routes.size(); i++) {
      Route route = routes.get(i);
      bytes = Math.min(bytes, Math.min(route.traits.largestChunk(), route.meter.bytesIn(nanos)));
    }
    return bytes;
  }

  boolean hasCarriedMessages() {
    return pointToPoint.isUsed() || collective.isUsed();
  }

  boolean hasRouteUp() {
    return routes.stream().anyMatch(Route::isUp);
  }

  boolean isHostLocal() {
    return routes.getFirst().traits.hostLocal();
  }

  Fault unreachable() {
    String causes =
        routes.stream()
            .map(route -> "on " + route.traits.name() + ", " + route.lastFailure)
            .collect(Collectors.joining("; "));
    return Fault.rankFailed(rank, "cannot be reached: " + causes);
  }

  List<OutgoingFrame> takeUnrouted() {
    List<OutgoingFrame> frames = List.copyOf(unrouted);
    unrouted.clear();
    return frames;
  }
}
