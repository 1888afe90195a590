package io.roundhouse.internal.peer;

import io.roundhouse.internal.match.Chain;
import io.roundhouse.internal.observe.Counters;
import io.roundhouse.internal.operation.Send;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.route.Route;
import io.roundhouse.internal.route.Routes;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import io.roundhouse.internal.wire.NoticeFrame;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One rank as the messaging actor knows it, which may be this one. */
public final class Peer {
  /** A peer's life goes through these in order, and may skip {@link #CLOSING}. */
  public enum Life {
    PRESENT,
    /** It has said that it will start nothing more. */
    CLOSING,
    /** Its links are being closed. What it sent before is still delivered. */
    DISCONNECTING,
    GONE
  }

  /** What one peer may use, in each traffic class. */
  public record Limits(long envelopes, long payloadBytes, int maxFrameBytes, Loans loans) {}

  public final int rank;
  public final boolean isSelf;
  public final Routes routes;
  public final Sequencer arrivals;
  public final int maxFrameBytes;

  /** Up to this size a message is eager on every route, and may use all of its credit. */
  public final int assuredEagerLimit;

  public int eagerLimit;

  /** Whether large messages to and from it are lent, and not staged. */
  public final boolean sharesJvm;

  public final Advertisements advertisements = new Advertisements();

  /** Whether it has left or sends wait for it, which is all that the common path tests. */
  public boolean unusual;

  /** How many of this rank's receives are advertised to it. */
  public int advertised;

  private final Chain<Send> queuedPointToPoint = new Chain<>();
  private final Chain<Send> queuedCollective = new Chain<>();
  private boolean stalled;

  private final Credits pointToPoint;
  private final Credits collective;
  private long nextSequence;
  private Life life = Life.PRESENT;
  private @Nullable Fault departure;
  private @Nullable Fault loss;
  private int railsDisconnected;

  /** The peer's large messages whose payload is still with it, matched or not. */
  private int largeMessages;

  private boolean farewellSent;

  /** {@code ownEagerLimit} holds where there is no route. */
  public Peer(boolean isSelf, Routes routes, Limits limits, int ownEagerLimit, long firstSequence) {
    int assured = routes.withReserve.isEmpty() ? ownEagerLimit : Integer.MAX_VALUE;
    for (Route route : routes.withReserve) {
      assured = Math.min(assured, route.traits.eager().assured());
    }
    assuredEagerLimit = assured;
    eagerLimit = routes.all().isEmpty() || routes.isUndecided() ? assured : routes.eagerLimit();
    sharesJvm = !routes.all().isEmpty() && routes.all().getFirst().traits.lends();
    rank = routes.peer;
    this.isSelf = isSelf;
    this.routes = routes;
    nextSequence = firstSequence;
    arrivals = new Sequencer(firstSequence);
    maxFrameBytes = limits.maxFrameBytes();
    pointToPoint =
        new Credits(
            isSelf ? limits.loans().mostForOne : limits.envelopes(),
            limits.payloadBytes(),
            limits.loans());
    collective = new Credits(limits.envelopes(), limits.payloadBytes(), limits.loans());
  }

  /** The transport is now settled, and one more round trip is known. */
  public void onLinkUp() {
    eagerLimit = routes.eagerLimit();
  }

  public Credits credits(boolean forCollective) {
    return forCollective ? collective : pointToPoint;
  }

  /** The number that the next frame will have. */
  public long nextSequence() {
    return nextSequence;
  }

  public long takeSequence() {
    return nextSequence++;
  }

  /** The sends of one traffic class that wait for credit, for a link or for room in a ring. */
  public Chain<Send> queued(boolean ofCollectives) {
    return ofCollectives ? queuedCollective : queuedPointToPoint;
  }

  public boolean hasQueuedSends() {
    return !queuedPointToPoint.isEmpty() || !queuedCollective.isEmpty();
  }

  public List<Send> queuedSends() {
    return Stream.concat(queuedPointToPoint.stream(), queuedCollective.stream()).toList();
  }

  /** Counts a stall once for each time that sends begin to wait on a working link. */
  public void onQueuesChanged() {
    boolean wasStalled = stalled;
    stalled = hasQueuedSends() && (stalled || routes.anyUp());
    unusual = hasQueuedSends() || departure != null;
    if (stalled && !wasStalled) {
      routes.all().getFirst().count(Counters.Kind.CREDIT_STALLS, 1);
    }
  }

  public void tell(Notice notice) {
    if (life != Life.GONE) {
      routes.post(new NoticeFrame(nextSequence++, notice, maxFrameBytes));
    }
  }

  /** Counts one of the peer's messages as received, which gives the peer credit. */
  public void creditFor(boolean ofCollective, long inlineBytes) {
    if (credits(ofCollective).receive(inlineBytes)) {
      announceCredit(ofCollective);
    }
  }

  /** One of the peer's point-to-point messages waits for its receive. */
  public void onStored() {
    if (pointToPoint.onStored()) {
      announceCredit(false);
    }
  }

  public boolean hasCarriedMessages() {
    return pointToPoint.isUsed() || collective.isUsed();
  }

  public void onLargeMessageBegun() {
    largeMessages++;
  }

  /** Call it when one of the peer's large messages needs nothing more from the peer. */
  public void onLargeMessageEnded() {
    largeMessages--;
    farewellIfDue();
  }

  public boolean holdsPayloadForUs() {
    return largeMessages > 0;
  }

  public Life life() {
    return life;
  }

  /** Why no more messages will come from it. Null until it is closing, or gone. */
  public @Nullable Fault departure() {
    return departure;
  }

  public void onClosing(Fault why) {
    unusual = true;
    if (departure == null) {
      departure = why;
    }
    life = life == Life.PRESENT ? Life.CLOSING : life;
  }

  public boolean isConnected() {
    return life == Life.PRESENT || life == Life.CLOSING;
  }

  /** Has every rail close its link. For a peer that {@link #isConnected}. */
  public void disconnect(Fault why) {
    life = Life.DISCONNECTING;
    loss = why;
    for (Route route : routes.withReserve) {
      route.rail.tell(new RailActor.Disconnect(rank, why.reason()));
    }
  }

  /** One rail has handed back all that it held. Returns whether it was the last. */
  public boolean onRailDisconnected() {
    if (++railsDisconnected == routes.withReserve.size()) {
      life = Life.GONE;
      unusual = true;
      departure = departure != null ? departure : loss;
    }
    return life == Life.GONE;
  }

  /** Lets a closing peer go once none of its payload is needed. */
  public void farewellIfDue() {
    if (departure != null && largeMessages == 0 && !farewellSent) {
      farewellSent = true;
      tell(new Notice.Farewell());
    }
  }

  private void announceCredit(boolean forCollective) {
    Notice.Credit credit = credits(forCollective).announce(forCollective);
    if (isSelf) {
      credits(forCollective).onCredit(credit);
    } else {
      tell(credit);
    }
  }
}
