package io.roundhouse.internal.rail;

import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.wire.Frames;
import io.roundhouse.internal.wire.OutgoingFrame;
import io.roundhouse.internal.wire.WrittenFrame;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * The writing end of a link's ring, and the one mutable object that two actors share. It is the
 * rail actor's. The messaging actor may write through it too, if the two {@linkplain #isOnFirstLoop
 * are on one loop}, which saves a small message a hop. Assertions check that.
 */
public final class Lane {
  public static final int NO_ROOM = (int) Link.NO_ROOM;

  // Any actor may read these.
  public final Link link;
  public final int rail;
  public final boolean isOnFirstLoop;
  public final boolean canRead;

  public final FrameMemory ring;

  /** Set before the link is reported to be up. */
  public long roundTripNanos;

  private final BooleanSupplier isOwner;
  private final ArrayDeque<OutgoingFrame> backlog = new ArrayDeque<>(0);

  /** For a link that is connected. */
  Lane(Link link, RailContext context) {
    this.link = link;
    rail = context.index();
    isOnFirstLoop = context.onFirstLoop();
    isOwner = context.isOwner();
    ring = new FrameMemory(link.outbox());
    canRead = link.reads() != null;
  }

  /**
   * Returns where in the {@link #ring} to write, or {@link #NO_ROOM}. Then a {@link RailEvent.Room}
   * follows, unless the link closes.
   */
  public int claim(int length) {
    assert isOwner.getAsBoolean() : "a lane was used off its loop";
    return backlog.isEmpty() && !link.isClosed() ? (int) link.claimFrame(length) : NO_ROOM;
  }

  /** Sends what was claimed last. */
  public void post() {
    link.postFrame();
  }

  /** Returns false if the frame would have to wait. */
  public boolean tryPost(OutgoingFrame frame) {
    return write(frame, claim(frame.frameBytes()));
  }

  /** Posts the frame now, or after those before it. Returns whether it has to wait. */
  boolean postOrQueue(OutgoingFrame frame) {
    return !tryPost(frame) && backlog.add(frame);
  }

  /** Returns whether no frame waits any more. */
  boolean postBacklog() {
    while (!backlog.isEmpty()
        && write(backlog.getFirst(), (int) link.claimFrame(backlog.getFirst().frameBytes()))) {
      backlog.removeFirst();
    }
    return backlog.isEmpty();
  }

  /** For a closed link: what it had yet to post. */
  List<OutgoingFrame> takeBacklog() {
    List<OutgoingFrame> waiting = List.copyOf(backlog);
    backlog.clear();
    return waiting;
  }

  /** For a closed link: copies of the numbered frames that it may not have delivered. */
  List<OutgoingFrame> salvage() {
    List<OutgoingFrame> copies = new ArrayList<>();
    link.forEachUnacknowledgedFrame((_, at, length) -> keep((int) at, length, copies));
    return copies;
  }

  private void keep(int at, int length, List<OutgoingFrame> copies) {
    if (Frames.isNumbered(ring.getByte(at))) {
      copies.add(new WrittenFrame(ring.copy(at, length)));
    }
  }

  private boolean write(OutgoingFrame frame, int at) {
    if (at != NO_ROOM) {
      frame.writeTo(ring, at);
      link.postFrame();
    }
    return at != NO_ROOM;
  }
}
