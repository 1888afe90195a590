package io.roundhouse.internal.matching;

import io.roundhouse.internal.config.ChunkSizes;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.observe.ChunkEvent;
import io.roundhouse.internal.observe.Recorded;
import io.roundhouse.internal.rail.Invitation;
import io.roundhouse.internal.rail.Pull;
import io.roundhouse.internal.rail.RailActor;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which chunks of the matched messages to ask for next, and how large: first those that a
 * failed link has lost, then a peer's messages in order, then those that take {@link Turns}.
 */
final class ChunkRequests {
  private static final long CHUNK_NANOS = 500_000;
  private static final int FEWEST_CHUNKS = 4;
  private static final int PAGE_BYTES = 4096;

  private final ChunkSizes sizes;
  private final Striper striper;
  private final Turns turns;

  ChunkRequests(Settings.Pipeline settings, Striper striper) {
    sizes = ChunkSizes.of(settings);
    this.striper = striper;
    turns = new Turns(settings.portWindow());
  }

  /** {@code started} is the receive's advertisement, if the sender has acted on it. */
  void add(Peer peer, Inbound receive, @Nullable Invitation started) {
    long bytes = receive.matched().bytes();
    // Small chunks gain nothing behind another message, or where nothing is staged.
    boolean startsSmall = receive.lease() == null && peer.pulling.isEmpty();
    receive.nextChunk = startsSmall ? sizes.firstFor(bytes) : sizes.largest();
    if (started != null) {
      adopt(peer, receive, started);
    }
    receive.inTurns &= !peer.isHostLocal();
    if (receive.requested < bytes) {
      if (receive.inTurns) {
        turns.add(peer, receive);
      } else {
        peer.pulling.addLast(receive);
      }
      peer.unaskedBytes += bytes - receive.requested;
      askWhileRoom(peer);
    }
  }

  /** Asks for no more of this message. */
  void remove(Peer peer, Inbound receive) {
    if (receive.inTurns ? turns.remove(peer, receive) : peer.pulling.remove(receive)) {
      peer.unaskedBytes -= receive.matched().bytes() - receive.requested;
    }
  }

  /** The receives that have chunks still to ask of the peer. */
  List<Inbound> unfinished(Peer peer) {
    return Stream.concat(peer.pulling.stream(), turns.from(peer)).toList();
  }

  /** For a chunk that has arrived, or never will. */
  void onEnded(Pull pull) {
    pull.receive().pulls--;
    if (pull.receive().inTurns) {
      turns.onEnded(pull.length());
    }
  }

  void askWhileRoom(Peer peer) {
    askInOrder(peer);
    giveTurns();
  }

  void giveTurns() {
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

  private boolean askForMore(Peer peer, Inbound receive, int length) {
    if (!ask(peer, receive, receive.requested, length, false, 0)) {
      return false;
    }
    receive.pulls++;
    receive.requested += length;
    peer.unaskedBytes -= length;
    return true;
  }

  private void askInOrder(Peer peer) {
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
        new RailActor.Ask(
            new Pull(
                route.channel,
                route.pair.remote(),
                receive,
                offset,
                length,
                early,
                drained,
                event(peer, route, receive, offset, length))));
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
}
