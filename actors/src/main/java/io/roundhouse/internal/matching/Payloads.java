package io.roundhouse.internal.matching;

import java.lang.foreign.MemorySegment;

/** Heap memory for payload that has to wait, aligned for every element type. */
public final class Payloads {
  static final MemorySegment NONE = MemorySegment.ofArray(new long[0]);

  private Payloads() {}

  public static MemorySegment copyOf(MemorySegment source, long offset, long bytes) {
    MemorySegment copy = allocate(bytes);
    MemorySegment.copy(source, offset, copy, 0, bytes);
    return copy;
  }

  public static MemorySegment allocate(long bytes) {
    if (bytes == 0) {
      return NONE;
    }
    long[] words = new long[Math.toIntExact(Math.ceilDiv(bytes, Long.BYTES))];
    return MemorySegment.ofArray(words).asSlice(0, bytes);
  }
}
