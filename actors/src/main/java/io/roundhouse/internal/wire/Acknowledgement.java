package io.roundhouse.internal.wire;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * How many chunks have arrived on a link so far. The sender keeps each staged until then.
 *
 * <pre>0 kind | 8 chunks</pre>
 */
public record Acknowledgement(long chunks) implements OutgoingFrame {
  private static final int CHUNKS = 8;

  public static Acknowledgement read(MemorySegment ring, long frame) {
    return new Acknowledgement(ring.get(JAVA_LONG_UNALIGNED, frame + CHUNKS));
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
  public void writeTo(MemorySegment ring, long frame) {
    ring.set(JAVA_BYTE, frame, Frames.ACKNOWLEDGEMENT);
    ring.set(JAVA_LONG_UNALIGNED, frame + CHUNKS, chunks);
  }
}
