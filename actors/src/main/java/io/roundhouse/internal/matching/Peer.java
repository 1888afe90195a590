package io.roundhouse.internal.matching;

import io.roundhouse.internal.rail.Channel;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import io.roundhouse.internal.wire.NoticeFrame;
import io.roundhouse.internal.wire.OutgoingFrame;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** What the matching actor knows of one rank, which may be this one. */
final class Peer {
  final int rank;
  final boolean isSelf;
  final List<Route> routes;
  final Sequencer arrivals;

  /** Sends that wait for the peer's grants, by message id. */
  final Long2ObjectHashMap<Outbound> offered = new Long2ObjectHashMap<>();

  /** Matched receives with chunks still to ask for, oldest first. */
  final ArrayDeque<Inbound> pulling = new ArrayDeque<>(0);

  /** The peer's messages whose payload is still with it, matched or not. */
  int openRendezvous;

  /** Why no more messages will come from the peer: it is closing, or gone. */
  @Nullable Fault departure;

  /** Why its links are being closed, once they are. */
  @Nullable Fault loss;

  /** Whether its links are down for good. */
  boolean gone;

  boolean closingSent;
  boolean farewellSent;
  boolean farewellReceived;

  private final Credits pointToPoint;
  private final Credits collective;
  private final int maxFrameBytes;
  private final List<OutgoingFrame> unrouted = new ArrayList<>();
  private @Nullable Route quickest;
  private long nextSequence;

  Peer(int rank, boolean isSelf, List<Route> routes, Limits limits, long firstSequence) {
    this.rank = rank;
    this.isSelf = isSelf;
    this.routes = routes;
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

  Route route(int rail) {
    for (Route route : routes) {
      if (route.pair.local() == rail) {
        return route;
      }
    }
    throw new IllegalStateException("rail " + rail + " does not lead to rank " + rank);
  }

  /** Sends a numbered frame on the best route that is up, or keeps it until one is. */
  void post(OutgoingFrame frame) {
    Route route = quickest;
    if (route == null || route.channel == null) {
      unrouted.add(frame);
    } else {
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

  void setChannel(int rail, @Nullable Channel channel) {
    Route changed = route(rail);
    changed.channel = channel;
    changed.down = channel == null;
    quickest = routes.stream().filter(route -> route.channel != null).findFirst().orElse(null);
    if (quickest != null) {
      takeUnrouted().forEach(this::post);
    }
  }

  List<OutgoingFrame> takeUnrouted() {
    List<OutgoingFrame> frames = List.copyOf(unrouted);
    unrouted.clear();
    return frames;
  }
}
