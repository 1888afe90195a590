package io.roundhouse.internal.reduction;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;

/**
 * Shows native memory as floats or doubles. A segment reads them as integer bits, which JDK 25 does
 * not vectorise, while a buffer reads them as they are.
 */
record FloatingViews(MemorySegment memory, DoubleBuffer doubles, FloatBuffer floats) {
  static final int LARGEST_BYTES = 2 << 20;

  /** The buffers are read-only whatever the memory is, so that a loop sees one class of them. */
  static FloatingViews of(MemorySegment memory) {
    ByteBuffer bytes = memory.asByteBuffer().asReadOnlyBuffer().order(ByteOrder.nativeOrder());
    return new FloatingViews(memory, bytes.asDoubleBuffer(), bytes.asFloatBuffer());
  }

  /** Changes nothing, but C2 vectorises a loop over a buffer only if its index cannot overflow. */
  static int bounded(int index) {
    return index & (LARGEST_BYTES - 1);
  }
}
