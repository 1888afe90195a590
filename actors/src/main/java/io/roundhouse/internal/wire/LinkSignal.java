package io.roundhouse.internal.wire;

import java.nio.ByteBuffer;

/** The frames that are their kind alone. */
public enum LinkSignal implements OutgoingFrame {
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
  public void writeTo(ByteBuffer ring, int frame) {
    ring.put(frame, kind);
  }

  @Override
  public boolean endsWithItsLink() {
    return true;
  }
}
