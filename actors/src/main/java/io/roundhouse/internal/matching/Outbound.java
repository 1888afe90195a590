package io.roundhouse.internal.matching;

import io.roundhouse.internal.memory.RegisteredMemory;
import io.roundhouse.internal.memory.Window;
import io.roundhouse.internal.rail.ChunkSource;
import io.roundhouse.internal.transport.BlockLane;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Lease;
import io.roundhouse.internal.wire.OutgoingFrame;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A send, and the frame that carries its envelope. An eager one is ended by the rail that copies
 * it; any other by the matching actor, once no copy actor holds a chunk of it.
 */
public final class Outbound implements OutgoingFrame, ChunkSource {
  private static final Fault EXPIRED = Fault.of(Fault.Kind.OTHER, "the send has failed");

  Group group;
  int destination;
  long tag;
  Window source;
  @Nullable Call call;
  private final Outcome<? super Void> outcome;
  private @Nullable Envelope envelope;

  long sinceNanos = Waits.UNSEEN;

  /** May be set on a rail's loop, so a sweep may see it late. */
  boolean ended;

  boolean asBlock;
  boolean inTurns;

  // The rendezvous.
  boolean matched;
  long copied;
  int fills;
  boolean declined;
  @Nullable Fault fault;

  // A chunk that went to an advertised slot counts once the receiver has adopted it.
  long copiedEarly;
  boolean adopted;

  /** Held while the receiver may read it. */
  @Nullable RegisteredMemory lent;

  public Outbound(
      Group group,
      int destination,
      long tag,
      Window source,
      @Nullable Call call,
      Outcome<? super Void> outcome) {
    this.group = group;
    this.destination = destination;
    this.tag = tag;
    this.source = source;
    this.call = call;
    this.outcome = outcome;
  }

  /** Lets go of the buffer if it may be used again, and says whether it may. */
  boolean retire() {
    if (envelope == null || !envelope.eager()) {
      return false;
    }
    source = Window.NONE;
    return true;
  }

  Outbound reuse(Group newGroup, int newDestination, long newTag, Window newSource, Call newCall) {
    group = newGroup;
    destination = newDestination;
    tag = newTag;
    source = newSource;
    call = newCall;
    envelope = null;
    sinceNanos = Waits.UNSEEN;
    ended = false;
    asBlock = false;
    return this;
  }

  /** It may have been used again since, for another rank or a large message. */
  boolean waitsForRoomAt(int worldRank) {
    return !ended
        && envelope != null
        && envelope.eager()
        && group.worldRank(destination) == worldRank;
  }

  Envelope seal(long sequence, boolean eager, boolean started, @Nullable Lease lease) {
    envelope =
        new Envelope(
            sequence,
            group.context(),
            group.rank(),
            tag,
            source.type(),
            source.bytes(),
            eager,
            call == null ? null : call.signature(),
            started,
            lease);
    return envelope;
  }

  Envelope envelope() {
    return Objects.requireNonNull(envelope);
  }

  /** For a copy actor, on any loop. */
  @Override
  public synchronized @Nullable Fault read(
      long offset, MemorySegment target, long targetOffset, long length) {
    return ended ? EXPIRED : load(offset, target, targetOffset, length);
  }

  @Nullable Fault load(long offset, MemorySegment target, long targetOffset, long length) {
    try {
      source.span().read(source.offset() + offset, target, targetOffset, length);
      return null;
    } catch (RuntimeException e) {
      return Fault.causedBy("the buffer could not be read", e);
    }
  }

  @Override
  public boolean isPaced() {
    return inTurns;
  }

  @Override
  public int frameBytes() {
    return envelope().frameBytes();
  }

  @Override
  public boolean isBlock() {
    return asBlock && envelope().eager() && frameBytes() <= BlockLane.LARGEST_BLOCK;
  }

  @Override
  public void writeTo(MemorySegment ring, long frame) {
    Envelope header = envelope();
    header.writeTo(ring, frame);
    if (header.eager()) {
      fault = ended ? EXPIRED : load(0, ring, frame + header.headerBytes(), header.bytes());
      if (fault != null) {
        Envelope.withdraw(ring, frame);
      }
    }
  }

  @Override
  public void onPosted() {
    if (envelope().eager()) {
      end(fault);
    }
  }

  /** Fails it although a rail still holds it, unless the receiver may be reading the buffer. */
  public synchronized void expire(Fault failure) {
    if (lent == null) {
      end(failure);
    }
  }

  void end(@Nullable Fault failure) {
    if (ended) {
      return;
    }
    ended = true;
    if (lent != null) {
      lent.release();
    }
    if (failure == null) {
      outcome.succeed(null);
    } else {
      outcome.fail(failure, toString());
    }
  }

  @Override
  public String toString() {
    return "send(destination %d, tag %d) on %s".formatted(destination, tag, group.name());
  }
}
