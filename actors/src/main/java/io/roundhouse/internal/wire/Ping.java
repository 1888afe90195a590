package io.roundhouse.internal.wire;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;

/** Shows that a link works, and how quickly. The frame is its kind alone. */
public enum Ping implements OutgoingFrame {
  QUESTION,
  ANSWER;

  @Override
  public int frameBytes() {
    return 1;
  }

  @Override
  public void writeTo(MemorySegment ring, long frame) {
    ring.set(JAVA_BYTE, frame, this == QUESTION ? Frames.PING : Frames.PONG);
  }

  @Override
  public boolean endsWithItsLink() {
    return true;
  }
}
