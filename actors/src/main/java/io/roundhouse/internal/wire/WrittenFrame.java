package io.roundhouse.internal.wire;

import java.nio.ByteBuffer;

/** A numbered frame that has been written already, and lies at the start of these bytes. */
public record WrittenFrame(ByteBuffer bytes, int frameBytes) implements OutgoingFrame {
  @Override
  public void writeTo(ByteBuffer ring, int frame) {
    ring.put(frame, bytes, 0, frameBytes);
  }
}
