package io.roundhouse.internal.transport.shm;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Ordered access to 8-byte words that two processes share. It goes through a buffer and fences, as
 * a segment's accessors are slow until the optimising compiler has seen them.
 */
final class Words {
  /** Keeps a word apart from others. Two lines, since processors prefetch lines in pairs. */
  static final int ISOLATED_BYTES = 128;

  private static final VarHandle ATOMIC =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final ByteBuffer memory;

  Words(MemorySegment memory) {
    this.memory = memory.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
  }

  long getAcquire(int offset) {
    long word = memory.getLong(offset);
    VarHandle.acquireFence();
    return word;
  }

  void setRelease(int offset, long value) {
    VarHandle.releaseFence();
    memory.putLong(offset, value);
  }

  boolean compareAndSet(int offset, long expected, long value) {
    return (boolean) ATOMIC.compareAndSet(memory, offset, expected, value);
  }
}
