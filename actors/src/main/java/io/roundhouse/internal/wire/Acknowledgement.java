package io.roundhouse.internal.wire;

import java.nio.ByteBuffer;

/**
 * How many chunks have arrived on a link so far. The sender keeps each staged until then.
 *
 * <pre>0 kind | 8 chunks</pre>
 */
public record Acknowledgement(long chunks) implements OutgoingFrame {
  private static final int CHUNKS = 8;

  public static Acknowledgement read(ByteBuffer ring, int frame, int length) {
    Frames.requireWhole("an acknowledgement", length, CHUNKS + Long.BYTES);
    return new Acknowledgement(ring.getLong(frame + CHUNKS));
  }

  @Override
  public boolean endsWithItsLink() {
    return true;
  }

  @Override
  public int frameBytes() {
    return CHUNKS + Long.BYTES;
  }

  @Override
  public void writeTo(ByteBuffer ring, int frame) {
    ring.put(frame, Frames.ACKNOWLEDGEMENT).putLong(frame + CHUNKS, chunks);
  }
}
