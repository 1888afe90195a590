package io.roundhouse.internal.matching;

import io.roundhouse.internal.config.ChunkSizes;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.observe.ChunkEvent;
import io.roundhouse.internal.observe.Counters.Kind;
import io.roundhouse.internal.observe.Recorded;
import io.roundhouse.internal.rail.Invitation;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.rail.RailActor.Pull;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The receiver's half of the rendezvous: asks for a matched message chunk by chunk, each on the
 * rail that the striper picks, and asks again for those that a failed link has lost.
 */
final class Puller {
  private static final long CHUNK_NANOS = 500_000;
  private static final int FEWEST_CHUNKS = 4;
  private static final int PAGE_BYTES = 4096;

  private final ChunkSizes sizes;
  private final Striper striper;
  private final Refusals refusals;
  private final Turns turns;

  Puller(Settings.Pipeline settings, Striper striper, Refusals refusals) {
    this.refusals = refusals;
    sizes = ChunkSizes.of(settings);
    this.striper = striper;
    turns = new Turns(settings.portWindow());
  }

  /** {@code started} is the receive's advertisement, if the sender has acted on it. */
  void start(
      Peer peer,
      Inbound receive,
      Envelope envelope,
      @Nullable Fault objection,
      @Nullable Invitation started) {
    receive.envelope = envelope;
    Fault fault = objection == null && peer.gone ? peer.departure : objection;
    if (fault != null) {
      if (started != null) {
        Advertiser.drop(peer, started);
      }
      abandon(peer, receive, fault);
      return;
    }
    receive.sinceNanos = Waits.UNSEEN;
    peer.matched.put(envelope.sequence(), receive);
    // Small chunks gain nothing behind another message, or where nothing is staged.
    boolean staged = envelope.lease() == null;
    receive.nextChunk =
        staged && peer.pulling.isEmpty() ? sizes.firstFor(envelope.bytes()) : sizes.largest();
    if (!staged) {
      receive.holdTarget();
    }
    if (started != null) {
      adopt(peer, receive, started);
    }
    receive.inTurns &= !peer.isHostLocal();
    if (receive.requested < envelope.bytes()) {
      if (receive.inTurns) {
        turns.add(peer, receive);
      } else {
        peer.pulling.addLast(receive);
      }
      peer.unaskedBytes += envelope.bytes() - receive.requested;
      pull(peer);
      if (receive.requested == 0) {
        peer.tell(new Notice.Matched(receive.message()));
      }
    }
  }

  private void adopt(Peer peer, Inbound receive, Invitation started) {
    int length = (int) Math.min(started.length(), receive.matched().bytes());
    Route route = peer.route(started.channel().rail());
    route.meter.onAsked(length, System.nanoTime());
    Pull pull =
        new Pull(
            started.channel(),
            route.pair.remote(),
            receive,
            0,
            length,
            true,
            0,
            event(peer, route, receive, 0, length));
    route.rail.accept(new RailActor.Adopt(started, pull));
    receive.pulls++;
    receive.requested = length;
    receive.nextChunk = sizes.after(receive.nextChunk);
  }

  void onDrained(Peer peer, Pull pull, @Nullable Fault fault) {
    Route route = peer.route(pull.channel().rail());
    if (pull.early()) {
      // It set out before it was timed.
      route.meter.onLost(pull.length());
    } else {
      route.meter.onDelivered(pull.length(), System.nanoTime());
    }
    if (pull.event() != null) {
      pull.event().commit();
    }
    route.count(Kind.BYTES_RECEIVED, fault == null ? pull.length() : 0);
    route.count(Kind.CHUNKS_RECEIVED, fault == null ? 1 : 0);
    route.heard = true;
    peer.active = true;
    peer.chunksMoved = true;
    Inbound receive = pull.receive();
    if (MatchingActor.Drained.REFUSED.equals(fault)
        && receive.call != null
        && receive.fault == null) {
      peer.refused.add(pull);
      endRefused(peer);
    } else {
      end(peer, pull, fault);
    }
    pull(peer);
  }

  /**
   * A collective's chunk is refused because of a revocation, which it may overtake. The receive
   * fails with that as its cause, or with the peer's departure.
   */
  void endRefused(Peer peer) {
    peer.refused.removeIf(
        pull -> {
          Inbound receive = pull.receive();
          Fault cause = refusals.checkRevoked(receive.context, true, receive.tag);
          cause = cause != null ? cause : peer.departure;
          if (cause != null) {
            end(peer, pull, cause);
          }
          return cause != null;
        });
    giveTurns();
  }

  /** Queues a chunk that did not come, and that the peer can now send on another link. */
  void retry(Peer peer, Pull pull) {
    if (peer.gone) {
      end(peer, pull, peer.departure);
    } else {
      peer.route(pull.channel().rail()).count(Kind.RETRANSMISSIONS, 1);
      peer.retries.addLast(pull);
      pull(peer);
    }
  }

  /** Fails a matched receive now, although its sender has yet to answer some grants. */
  void expire(Peer peer, Inbound receive, Fault fault) {
    if (receive.detach()) {
      peer.matched.remove(receive.message());
      receive.fail(Objects.requireNonNullElse(receive.fault, fault));
      abandon(peer, receive, fault);
    }
  }

  void failAll(Peer peer, Fault fault) {
    List.copyOf(peer.pulling).forEach(receive -> abandon(peer, receive, fault));
    turns.from(peer).forEach(receive -> abandon(peer, receive, fault));
    while (!peer.retries.isEmpty()) {
      end(peer, peer.retries.removeFirst(), fault);
    }
    giveTurns();
  }

  void pull(Peer peer) {
    pullInOrder(peer);
    giveTurns();
  }

  private void giveTurns() {
    for (Turns.Waiting next; (next = turns.next()) != null; ) {
      Inbound receive = next.receive();
      long remaining = receive.matched().bytes() - receive.requested;
      int length =
          ChunkSizes.cut(
              Math.min(turns.chunkBytes(), sizes.largest()), receive.unitBytes(), remaining);
      if (!askForMore(next.peer(), receive, length)) {
        return;
      }
      turns.onAsked(next, length, length == remaining);
    }
  }

  private boolean askForMore(Peer peer, Inbound receive, int length) {
    if (!ask(peer, receive, receive.requested, length, false, 0)) {
      return false;
    }
    receive.pulls++;
    receive.requested += length;
    peer.unaskedBytes -= length;
    return true;
  }

  private void pullInOrder(Peer peer) {
    while (!peer.retries.isEmpty()) {
      Pull lost = peer.retries.getFirst();
      if (!ask(peer, lost.receive(), lost.offset(), lost.length(), lost.early(), lost.drained())) {
        return;
      }
      peer.retries.removeFirst();
    }
    while (!peer.pulling.isEmpty()) {
      Inbound receive = peer.pulling.getFirst();
      long remaining = receive.matched().bytes() - receive.requested;
      int length = ChunkSizes.cut(nextChunk(peer, receive), receive.unitBytes(), remaining);
      if (!askForMore(peer, receive, length)) {
        return;
      }
      receive.nextChunk = sizes.after(receive.nextChunk);
      if (length == remaining) {
        peer.pulling.removeFirst();
      }
    }
  }

  /**
   * Where a chunk costs system calls, a fast rail gets larger ones, as long as a few still overlap.
   */
  private int nextChunk(Peer peer, Inbound receive) {
    if (receive.nextChunk < sizes.largest()) {
      return receive.nextChunk;
    }
    long stretched =
        Math.min(peer.chunkFor(CHUNK_NANOS), receive.matched().bytes() / FEWEST_CHUNKS);
    return (int) Math.max(receive.nextChunk, stretched & -PAGE_BYTES);
  }

  private boolean ask(
      Peer peer, Inbound receive, long offset, int length, boolean early, int drained) {
    Route route =
        striper.forChunk(peer.routes, receive.matched().bytes(), length, peer.unaskedBytes);
    if (route == null || route.channel == null) {
      return false;
    }
    route.meter.onAsked(length, System.nanoTime());
    route.rail.accept(
        new Pull(
            route.channel,
            route.pair.remote(),
            receive,
            offset,
            length,
            early,
            drained,
            event(peer, route, receive, offset, length)));
    peer.active = true;
    return true;
  }

  private static @Nullable ChunkEvent event(
      Peer peer, Route route, Inbound receive, long offset, int length) {
    return Recorded.chunks()
        ? ChunkEvent.begin(
            receive.group.ownWorldRank(), route.traits.name(), peer.rank, offset, length)
        : null;
  }

  private void end(Peer peer, Pull pull, @Nullable Fault fault) {
    Inbound receive = pull.receive();
    receive.pulls--;
    if (receive.inTurns) {
      turns.onEnded(pull.length());
    }
    if (fault != null || receive.fault != null) {
      abandon(peer, receive, fault);
      return;
    }
    receive.arrived += pull.length();
    if (receive.arrived == receive.matched().bytes()) {
      finish(peer, receive);
    }
  }

  /** Asks for no more, and fails the receive once no rail holds a chunk of it. */
  private void abandon(Peer peer, Inbound receive, @Nullable Fault fault) {
    if (receive.fault == null) {
      receive.fault = fault;
      if (receive.inTurns ? turns.remove(receive) : peer.pulling.remove(receive)) {
        peer.unaskedBytes -= receive.matched().bytes() - receive.requested;
      }
      if (receive.lease() == null) {
        peer.tell(new Notice.Decline(receive.message()));
      }
    }
    if (receive.pulls == 0 && receive.fault != null) {
      finish(peer, receive);
    }
  }

  private static void finish(Peer peer, Inbound receive) {
    if (receive.lease() != null) {
      // Only now, since the sender may free what it has lent.
      peer.tell(new Notice.Decline(receive.message()));
    }
    peer.matched.remove(receive.message());
    Fault closed = receive.releaseTarget();
    Fault fault = receive.fault != null ? receive.fault : closed;
    if (fault == null) {
      receive.succeed(receive.matched());
    } else {
      receive.fail(fault);
    }
    peer.endRendezvous();
  }
}
