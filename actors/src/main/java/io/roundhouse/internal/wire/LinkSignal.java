package io.roundhouse.internal.wire;

import io.roundhouse.internal.transport.FrameMemory;

/** The frames that are their kind alone. */
public enum LinkSignal implements OutgoingFrame.OfLink {
  /** A link's first frame, whose arrival shows that the rails reach each other. */
  GREETING(Frames.GREETING),
  /** Asks whether a link still works. */
  PING(Frames.PING),
  PONG(Frames.PONG);

  private final byte kind;

  LinkSignal(byte kind) {
    this.kind = kind;
  }

  @Override
  public int frameBytes() {
    return 1;
  }

  @Override
  public void writeTo(FrameMemory ring, int frame) {
    ring.putByte(frame, kind);
  }
}
