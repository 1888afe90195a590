package io.roundhouse.internal.bulk;

import io.roundhouse.internal.config.ChunkSizes;
import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.memory.Borrowed;
import io.roundhouse.internal.observe.Counters;
import io.roundhouse.internal.peer.Peer;
import io.roundhouse.internal.pipeline.ChunkReport;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Lease;
import io.roundhouse.internal.wire.Notice;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The receives that have matched the lent messages of a peer in this JVM. They copy or reduce
 * straight out of its buffers, one message after the other, a slice at a time.
 */
final class LentReceives {
  /** How often a long message shows its sender that it moves. */
  private static final long BYTES_BETWEEN_SIGNS = 16 << 20;

  private final Peer peer;
  private final Bulk bulk;
  private final BiConsumer<Matched, @Nullable Fault> onEnded;
  private final Runnable nextSlice = this::readSlice;
  private final ArrayDeque<Matched> reading = new ArrayDeque<>(0);

  /** Those of collectives whose loans were recalled. They wait to learn why. */
  private final List<Matched> refused = new ArrayList<>(0);

  boolean moved;

  LentReceives(Peer peer, Bulk bulk, BiConsumer<Matched, @Nullable Fault> onEnded) {
    this.peer = peer;
    this.bulk = bulk;
    this.onEnded = onEnded;
  }

  void add(Matched entry) {
    reading.addLast(entry);
    if (reading.size() == 1) {
      bulk.later.execute(nextSlice);
    } else if (entry.envelope.bytes() > EventLoop.SLICE_BYTES) {
      peer.tell(new Notice.Matched(entry.message()));
    }
  }

  /** Ends those whose cause has become known. */
  void endRefused() {
    refused.removeIf(
        entry -> {
          Fault cause = entry.fault == null ? entry.causeOfRefusal(peer) : null;
          if (cause != null) {
            onEnded.accept(entry, cause);
          }
          return entry.fault != null;
        });
  }

  private void readSlice() {
    Matched entry = reading.getFirst();
    // One that has failed meanwhile has ended already.
    if (entry.fault != null || readSlice(entry)) {
      reading.removeFirst();
    }
    if (!reading.isEmpty()) {
      bulk.later.execute(nextSlice);
    }
  }

  /** Returns whether there is no more to read. */
  private boolean readSlice(Matched entry) {
    Lease.Place place = Objects.requireNonNull(entry.envelope.lease()).places().getFirst();
    long start = entry.arrived;
    int length =
        ChunkSizes.cut(
            EventLoop.SLICE_BYTES, entry.receive.unitBytes(), entry.envelope.bytes() - start);
    Fault fault;
    try {
      Borrowed data = bulk.shelf.borrow(place.key(), place.address());
      fault = entry.receive.store(start, data, start, length);
      entry.arrived += length;
      if (fault == null && entry.arrived == entry.envelope.bytes() && !data.loan().useUp()) {
        return refuse(entry, null);
      }
    } catch (Borrowed.Unavailable e) {
      return refuse(entry, e.getCause());
    }
    moved = true;
    peer.routes.all().getFirst().count(Counters.Kind.BYTES_RECEIVED, length);
    if (fault != null || entry.arrived == entry.envelope.bytes()) {
      onEnded.accept(entry, fault);
      return true;
    }
    if (start / BYTES_BETWEEN_SIGNS != entry.arrived / BYTES_BETWEEN_SIGNS) {
      peer.tell(new Notice.Matched(entry.message()));
    }
    return false;
  }

  /**
   * Without a cause the loan was recalled, and only an answer tells a failed send from a failed
   * sender.
   */
  private boolean refuse(Matched entry, @Nullable Throwable cause) {
    entry.leaseReturned = true;
    peer.tell(new Notice.Done(entry.message()));
    if (entry.receive.run != null) {
      refused.add(entry);
      endRefused();
    } else if (cause != null) {
      onEnded.accept(entry, ChunkReport.Drained.REFUSED);
    }
    return true;
  }
}
