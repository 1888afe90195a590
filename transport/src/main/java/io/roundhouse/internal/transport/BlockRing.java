package io.roundhouse.internal.transport;

import java.lang.foreign.MemorySegment;

/**
 * Memory that a link's two ends expose to each other for small collectives. Blocks are written
 * straight into it, used in turn, and handed back before reuse. It works like the link's frame ring
 * and apart from it, so a block may lie unread while frames go on.
 */
public interface BlockRing {
  /** The memory in each direction. */
  int BYTES = 32 << 10;

  int LARGEST_BLOCK = BYTES / 4 - 64;

  /** As {@link Link#outbox}. */
  MemorySegment outbox();

  /** As {@link Link#inbox}. */
  MemorySegment inbox();

  /** As {@link Link#claimFrame}, for 1 to {@link #LARGEST_BLOCK} bytes. */
  long claim(int length);

  /** Writes the block just claimed. The peer hears of it by {@link PortListener#onBlock}. */
  void post();

  /** As {@link Link#release}. */
  void handBack(long position);

  /** As {@link Link#forEachUnacknowledgedFrame}. */
  void forEachUnacknowledged(Link.FrameVisitor visitor);
}
