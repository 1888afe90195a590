package io.roundhouse.internal.bulk;

import io.roundhouse.internal.config.ChunkSizes;
import io.roundhouse.internal.observe.ChunkEvent;
import io.roundhouse.internal.observe.Recorded;
import io.roundhouse.internal.operation.Receive;
import io.roundhouse.internal.peer.Peer;
import io.roundhouse.internal.pipeline.Pull;
import io.roundhouse.internal.rail.Lane;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.route.Route;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.agrona.concurrent.NanoClock;
import org.jspecify.annotations.Nullable;

/**
 * Decides which chunks to ask of one peer next, and how large: first those that a failed link has
 * lost, then its messages in order, then those that take {@link Turns}.
 */
final class ChunkRequests {
  /** Rails that share a message finish up to a chunk's time apart. */
  private static final long STRIPED_CHUNK_NANOS = 500_000;

  /** On one rail, each chunk wakes both loops, and a long one only delays the signs of progress. */
  private static final long CHUNK_NANOS = 100_000_000;

  private static final int FEWEST_CHUNKS = 8;
  private static final int PAGE_BYTES = 4096;

  private record Retry(Matched entry, Pull lost) {}

  final Peer peer;

  private final ChunkSizes sizes;
  private final Turns turns;
  private final NanoClock clock;

  /** The receives with chunks still to ask for, oldest first. */
  private final ArrayDeque<Matched> pulling = new ArrayDeque<>(0);

  private final ArrayDeque<Retry> retries = new ArrayDeque<>(0);

  /** Pulls that go to one rail together, so that it can grant them in one frame. */
  private final List<Pull> batch = new ArrayList<>();

  private long unaskedBytes;

  ChunkRequests(Peer peer, ChunkSizes sizes, Turns turns, NanoClock clock) {
    this.peer = peer;
    this.sizes = sizes;
    this.turns = turns;
    this.clock = clock;
  }

  boolean isIdle() {
    return pulling.isEmpty();
  }

  /** {@code started} is the receive's advertisement, if the sender has acted on it. */
  void add(Matched entry, RailActor.@Nullable Advertise started) {
    // Small chunks gain nothing behind another message, or where nothing is staged.
    boolean startsSmall = entry.envelope.lease() == null && pulling.isEmpty();
    entry.nextChunk = startsSmall ? sizes.firstFor(entry.envelope.bytes()) : sizes.largest();
    if (started != null) {
      adopt(entry, started);
    }
    if (entry.unasked() > 0) {
      if (entry.receive.turn != Receive.NO_TURN && !peer.routes.isHostLocal()) {
        turns.add(entry);
      } else {
        pulling.addLast(entry);
      }
      unaskedBytes += entry.unasked();
      askWhileRoom();
    }
  }

  /** Asks for no more of this message. */
  void remove(Matched entry) {
    if (entry.takesTurns ? turns.remove(entry) : pulling.remove(entry)) {
      unaskedBytes -= entry.unasked();
    }
  }

  void retry(Matched entry, Pull lost) {
    retries.addLast(new Retry(entry, lost));
  }

  List<Pull> takeRetries() {
    List<Pull> lost = retries.stream().map(Retry::lost).toList();
    retries.clear();
    return lost;
  }

  /** The receives that have chunks still to ask for. */
  List<Matched> unfinished() {
    return Stream.concat(pulling.stream(), turns.of(this)).toList();
  }

  /** For a chunk that has arrived, or never will. */
  void onEnded(Matched entry, Pull pull) {
    entry.pulls--;
    if (entry.takesTurns) {
      turns.onEnded(this, pull.length());
    }
  }

  void askWhileRoom() {
    askInOrder();
    sendBatch();
    giveTurns();
  }

  /** The turns are shared, so this may ask other peers. */
  void giveTurns() {
    for (Matched next; (next = turns.next()) != null; ) {
      int length =
          ChunkSizes.cut(
              Math.min(turns.chunkBytes(next.requests.peer.routes.all().size()), sizes.largest()),
              next.receive.unitBytes(),
              next.unasked());
      if (!next.requests.askForMore(next, length)) {
        return;
      }
      next.requests.sendBatch();
      turns.onAsked(next, length);
    }
  }

  private void adopt(Matched entry, RailActor.Advertise started) {
    int length = (int) Math.min(started.length(), entry.envelope.bytes());
    Route route = peer.routes.on(started.rail());
    route.meter.onAsked(length, clock.nanoTime());
    Pull pull =
        new Pull(
            started.link(),
            started.rail(),
            entry.message(),
            entry.receive,
            0,
            length,
            true,
            false,
            null,
            event(route, entry, 0, length));
    route.rail.tell(new RailActor.Adopt(started, pull));
    entry.pulls++;
    entry.requested = length;
    entry.nextChunk = sizes.after(entry.nextChunk);
  }

  private boolean askForMore(Matched entry, int length) {
    if (!ask(entry, entry.requested, length, null)) {
      return false;
    }
    entry.pulls++;
    entry.requested += length;
    unaskedBytes -= length;
    return true;
  }

  private void askInOrder() {
    while (!retries.isEmpty()) {
      Retry retry = retries.getFirst();
      if (!ask(retry.entry, retry.lost.offset(), retry.lost.length(), retry.lost)) {
        return;
      }
      retries.removeFirst();
    }
    while (!pulling.isEmpty()) {
      Matched entry = pulling.getFirst();
      if (!askForMore(
          entry, ChunkSizes.cut(nextChunk(entry), entry.receive.unitBytes(), entry.unasked()))) {
        return;
      }
      entry.nextChunk = sizes.after(entry.nextChunk);
      if (entry.unasked() == 0) {
        pulling.removeFirst();
      }
    }
  }

  /**
   * Where a chunk costs system calls, a fast rail gets larger ones. A few must still overlap with
   * their copies, unless the socket fills the array itself.
   */
  private int nextChunk(Matched entry) {
    Route first = peer.routes.all().getFirst();
    boolean takesLargerChunks = first.traits.largestChunk() > sizes.largest();
    if (!takesLargerChunks) {
      return entry.nextChunk;
    }
    boolean isStriped = peer.routes.all().size() > 1;
    long stretched = peer.routes.chunkFor(isStriped ? STRIPED_CHUNK_NANOS : CHUNK_NANOS);
    if (isStriped || entry.receive.inArray(0, 1) == null) {
      stretched = Math.min(stretched, entry.envelope.bytes() / FEWEST_CHUNKS);
    }
    int usual = isStriped ? entry.nextChunk : sizes.largest();
    return (int) Math.max(usual, stretched & -PAGE_BYTES);
  }

  /** {@code lost} is the earlier pull of the same chunk, if there was one. */
  private boolean ask(Matched entry, long offset, int length, @Nullable Pull lost) {
    Route route = peer.routes.forChunk(entry.envelope.bytes(), length, unaskedBytes);
    if (route == null) {
      return false;
    }
    route.meter.onAsked(length, clock.nanoTime());
    Lane lane = route.lane();
    if (!batch.isEmpty() && batch.getFirst().rail() != lane.rail) {
      sendBatch();
    }
    batch.add(
        new Pull(
            lane.link,
            lane.rail,
            entry.message(),
            entry.receive,
            offset,
            length,
            lost != null && lost.advertised(),
            lost != null,
            entry.read(route, offset),
            event(route, entry, offset, length)));
    peer.routes.markActive();
    return true;
  }

  private void sendBatch() {
    if (!batch.isEmpty()) {
      peer.routes.on(batch.getFirst().rail()).rail.tell(new RailActor.Ask(List.copyOf(batch)));
      batch.clear();
    }
  }

  private @Nullable ChunkEvent event(Route route, Matched entry, long offset, int length) {
    return Recorded.chunks()
        ? ChunkEvent.begin(
            entry.receive.context.group.ownWorldRank(),
            route.traits.name(),
            peer.rank,
            offset,
            length)
        : null;
  }
}
