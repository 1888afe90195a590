package io.roundhouse.internal.rail;

import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.transport.Link;

/**
 * A frame or a block, where it lies. It stays there until its reader has it released.
 *
 * @param release the position to release once it is read, or {@link #NO_RELEASE}
 */
public record Arrival(
    Link link,
    int peer,
    int rail,
    FrameMemory ring,
    int offset,
    int length,
    boolean isBlock,
    long release) {
  public static final long NO_RELEASE = -1;

  /** The same frame on the heap, so that its place in the link can be released. */
  public Arrival copy() {
    return new Arrival(
        link,
        peer,
        rail,
        new FrameMemory(ring.toArray(offset, length)),
        0,
        length,
        false,
        NO_RELEASE);
  }
}
