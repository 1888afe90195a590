package io.roundhouse.internal.rail;

import io.roundhouse.internal.transport.BlockLane;
import io.roundhouse.internal.transport.Link;
import io.roundhouse.internal.wire.OutgoingFrame;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * A link with what waits on it. It belongs to its rail's event loop; for the matching actor it is
 * only a handle, but for {@link #tryWriteBlock}.
 */
public final class Channel {
  enum State {
    OFFERED,
    CONNECTED,
    GREETED,
    UP,
    CLOSED
  }

  private final int peer;
  private final int rail;
  private final long epoch;
  private final boolean onFirstLoop;
  final int remoteRail;
  final Link link;
  final ArrayDeque<OutgoingFrame> backlog = new ArrayDeque<>();
  final Reads reads;
  final ArrayDeque<OutgoingFrame> blockBacklog = new ArrayDeque<>(0);
  final ArrayDeque<StagedChunk> unposted = new ArrayDeque<>();
  final ArrayDeque<StagedChunk> unacknowledged = new ArrayDeque<>();
  State state = State.OFFERED;
  boolean usesFlags;
  @Nullable BlockLane blocks;
  long releaseRequested;
  long chunksArrived;
  long chunksAcknowledged;

  Channel(Link link, int rail, int remoteRail, boolean onFirstLoop) {
    this.onFirstLoop = onFirstLoop;
    this.link = link;
    reads = new Reads(link);
    this.peer = link.peer();
    this.rail = rail;
    this.epoch = link.epoch();
    this.remoteRail = remoteRail;
  }

  public int peer() {
    return peer;
  }

  public int rail() {
    return rail;
  }

  public long epoch() {
    return epoch;
  }

  boolean isClosed() {
    return state == State.CLOSED;
  }

  /** For the rank's first loop. Returns false if the block has to go by way of the rail's actor. */
  public boolean tryWriteBlock(OutgoingFrame block) {
    return onFirstLoop
        && blocks != null
        && !isClosed()
        && blockBacklog.isEmpty()
        && tryPost(blocks, block);
  }

  /**
   * Posts the frame now, or as soon as those before it have gone. Returns whether it is the first
   * to have to wait.
   */
  boolean post(OutgoingFrame frame) {
    if (blocks != null && frame.isBlock()) {
      if (!blockBacklog.isEmpty() || !tryPost(blocks, frame)) {
        blockBacklog.addLast(frame);
      }
      return blockBacklog.size() == 1;
    }
    if (!backlog.isEmpty() || !tryPost(frame)) {
      backlog.addLast(frame);
    }
    return backlog.size() == 1;
  }

  void postBacklog() {
    while (!backlog.isEmpty() && tryPost(backlog.getFirst())) {
      backlog.removeFirst();
    }
    while (blocks != null && !blockBacklog.isEmpty() && tryPost(blocks, blockBacklog.getFirst())) {
      blockBacklog.removeFirst();
    }
    reads.postWaiting();
  }

  // One method for each kind of lane, so that each call in it sees a single class.
  private static boolean tryPost(BlockLane lane, OutgoingFrame frame) {
    long offset = lane.claim(frame.frameBytes());
    if (offset == Link.NO_ROOM) {
      return false;
    }
    frame.writeTo(lane.outbox(), offset);
    lane.post();
    frame.onPosted();
    return true;
  }

  private boolean tryPost(OutgoingFrame frame) {
    long offset = link.claimFrame(frame.frameBytes());
    if (offset == Link.NO_ROOM) {
      return false;
    }
    frame.writeTo(link.outbox(), offset);
    link.postFrame();
    frame.onPosted();
    return true;
  }
}
