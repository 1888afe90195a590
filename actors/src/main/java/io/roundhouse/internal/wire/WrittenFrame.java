package io.roundhouse.internal.wire;

import io.roundhouse.internal.transport.FrameMemory;

/** A numbered frame that has been written already, into memory of its own. */
public record WrittenFrame(FrameMemory bytes) implements OutgoingFrame {
  @Override
  public int frameBytes() {
    return bytes.size();
  }

  @Override
  public void writeTo(FrameMemory ring, int frame) {
    ring.put(frame, bytes);
  }
}
