package io.roundhouse.internal.wire;

import java.lang.foreign.MemorySegment;

/** A frame that waits for room in a link's ring. */
public interface OutgoingFrame {
  int frameBytes();

  void writeTo(MemorySegment ring, long frame);

  /** Whether it is dropped, rather than sent on another link, when its link closes. */
  default boolean endsWithItsLink() {
    return false;
  }

  /** Whether it goes into one of the peer's blocks, where the link has them. */
  default boolean isBlock() {
    return false;
  }

  /** Called once the written frame is on its way. */
  default void onPosted() {}
}
