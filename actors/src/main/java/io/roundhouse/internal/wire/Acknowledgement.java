package io.roundhouse.internal.wire;

import io.roundhouse.internal.transport.FrameMemory;

/**
 * How many chunks have arrived on a link so far. The sender keeps each staged until then.
 *
 * <pre>0 kind | 8 chunks</pre>
 */
public record Acknowledgement(long chunks) implements OutgoingFrame.OfLink {
  private static final int CHUNKS = 8;

  public static Acknowledgement read(FrameMemory ring, int frame, int length) {
    Frames.requireWhole("an acknowledgement", length, CHUNKS + Long.BYTES);
    return new Acknowledgement(ring.getLong(frame + CHUNKS));
  }

  @Override
  public int frameBytes() {
    return CHUNKS + Long.BYTES;
  }

  @Override
  public void writeTo(FrameMemory ring, int frame) {
    ring.putByte(frame, Frames.ACKNOWLEDGEMENT);
    ring.putLong(frame + CHUNKS, chunks);
  }
}
