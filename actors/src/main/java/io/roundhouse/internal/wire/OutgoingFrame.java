package io.roundhouse.internal.wire;

import io.roundhouse.internal.transport.FrameMemory;

/** A frame on its way to a link's ring. It is immutable, so actors may pass it on. */
public interface OutgoingFrame {
  int frameBytes();

  void writeTo(FrameMemory ring, int frame);

  /** One that is dropped, rather than sent on another link, when its link closes. */
  interface OfLink extends OutgoingFrame {}
}
