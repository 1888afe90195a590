package io.roundhouse.internal.transport.shm;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/** Ordered access to 8-byte words that two processes share. */
final class Words {
  /** Keeps a word apart from others. Two lines, since processors prefetch lines in pairs. */
  static final int ISOLATED_BYTES = 128;

  private static final VarHandle WORD = ValueLayout.JAVA_LONG.varHandle().withInvokeExactBehavior();

  private Words() {}

  static long getAcquire(MemorySegment memory, long offset) {
    return (long) WORD.getAcquire(memory, offset);
  }

  static void setRelease(MemorySegment memory, long offset, long value) {
    WORD.setRelease(memory, offset, value);
  }

  static boolean compareAndSet(MemorySegment memory, long offset, long expected, long value) {
    return (boolean) WORD.compareAndSet(memory, offset, expected, value);
  }
}
