package io.roundhouse.internal.wire;

import io.roundhouse.internal.transport.FrameMemory;

/** A numbered frame that has been written already. */
@SuppressWarnings("ArrayRecordComponent") // Nothing writes or compares it.
public record WrittenFrame(byte[] bytes) implements OutgoingFrame {
  @Override
  public int frameBytes() {
    return bytes.length;
  }

  @Override
  public void writeTo(FrameMemory ring, int frame) {
    ring.put(frame, bytes, bytes.length);
  }
}
