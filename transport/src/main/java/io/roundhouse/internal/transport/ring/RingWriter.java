package io.roundhouse.internal.transport.ring;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.roundhouse.internal.transport.Link;
import java.lang.foreign.MemorySegment;

/**
 * The sender's mirror of a peer's ring. A frame stays in it, at the offset that it has in the
 * peer's ring, until the peer's credit covers it.
 */
public final class RingWriter {
  /** So many bytes lie before each frame in the mirror. They start with its length, an int. */
  public static final int HEADER_BYTES = RingLayout.HEADER_BYTES;

  /** In place of a length: the next record starts the next lap. */
  private static final int SKIPPED_TAIL = -1;

  private final MemorySegment mirror;
  private final RingLayout layout;
  private long committed;
  private long credited;
  private long claimStart;
  private int claimLength;

  /** Sees a frame in the mirror, and the position of its end. */
  @FunctionalInterface
  public interface FrameVisitor {
    void visit(long offset, int length, long position);
  }

  public RingWriter(MemorySegment mirror) {
    this.mirror = mirror;
    this.layout = new RingLayout(Math.toIntExact(mirror.byteSize()));
  }

  /** Forgets any earlier claim, and returns the offset for a frame or {@link Link#NO_ROOM}. */
  public long claim(int length) {
    if (!layout.admits(length)) {
      throw new IllegalArgumentException(
          "a frame of " + length + " bytes does not suit a ring of " + layout.capacity());
    }
    claimStart = layout.start(committed, length);
    if (layout.end(claimStart, length) - credited > layout.capacity()) {
      claimLength = 0;
      return Link.NO_ROOM;
    }
    claimLength = length;
    return claimedOffset();
  }

  public long claimedOffset() {
    return layout.frameOffset(claimStart);
  }

  /** Makes the claimed frame part of the ring, and returns its length. */
  public int commit() {
    int length = claimLength;
    if (length == 0) {
      throw new IllegalStateException("no frame is claimed");
    }
    if (claimStart != committed) {
      mirror.set(JAVA_INT, layout.offset(committed), SKIPPED_TAIL);
    }
    mirror.set(JAVA_INT, layout.offset(claimStart), length);
    committed = layout.end(claimStart, length);
    claimLength = 0;
    return length;
  }

  /** The position up to which the peer has released frames. */
  public long credited() {
    return credited;
  }

  /** Frees the room up to a frame's end. False means that the peer cannot have got there. */
  public boolean credit(long position) {
    if (position < credited || position > committed) {
      return false;
    }
    credited = position;
    return true;
  }

  /** Walks the committed frames that no credit covers, oldest first. */
  public void forEachUnacknowledged(FrameVisitor visitor) {
    long position = credited;
    while (position < committed) {
      position = visitNext(position, visitor);
    }
  }

  /** The end of the last committed frame. */
  public long committed() {
    return committed;
  }

  /** Visits the committed frame that follows a position, and returns its end. */
  public long visitNext(long position, FrameVisitor visitor) {
    long start = lengthAt(position) == SKIPPED_TAIL ? layout.nextLap(position) : position;
    int length = lengthAt(start);
    long end = layout.end(start, length);
    visitor.visit(layout.frameOffset(start), length, end);
    return end;
  }

  private int lengthAt(long position) {
    return mirror.get(JAVA_INT, layout.offset(position));
  }
}
