package io.roundhouse.internal.reduction;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;

/**
 * A thread's native block, where bits become floating-point numbers by being stored as the one and
 * loaded as the other. JDK 25 does not vectorise the conversion itself.
 */
record NativeBlock(FloatingViews views, FloatBuffer floats) {
  static final int BYTES = 5 * WordBlocks.BYTES;

  private static final int CACHE_LINE_BYTES = 64;
  private static final ThreadLocal<NativeBlock> CURRENT =
      ThreadLocal.withInitial(NativeBlock::allocate);

  static NativeBlock current() {
    return CURRENT.get();
  }

  private static NativeBlock allocate() {
    MemorySegment memory = Arena.ofAuto().allocate(BYTES, CACHE_LINE_BYTES);
    ByteBuffer bytes = memory.asByteBuffer().order(ByteOrder.nativeOrder());
    return new NativeBlock(FloatingViews.of(memory), bytes.asFloatBuffer());
  }
}
