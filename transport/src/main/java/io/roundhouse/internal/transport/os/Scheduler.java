package io.roundhouse.internal.transport.os;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** What a thread asks of the kernel's scheduler. */
final class Scheduler {
  private static final boolean IS_X86 = System.getProperty("os.arch").equals("amd64");
  private static final int SCHED_SETATTR = IS_X86 ? 314 : 274;
  private static final int SCHED_GETATTR = IS_X86 ? 315 : 275;

  // struct sched_attr
  private static final int ATTRIBUTE_BYTES = 48;
  private static final int POLICY = 4;
  private static final int FLAGS = 8;
  private static final int RUNTIME = 24;

  private static final int SCHED_OTHER = 0;
  private static final long RESET_ON_FORK = 1;
  private static final long SLICE_NANOS = 300_000;
  private static final Libc SYSCALL = Libc.returningLong("syscall");

  private Scheduler() {}

  /**
   * Asks for short time slices. From Linux 6.12, such a thread takes the core from a computing one
   * as soon as it wakes, and not at a later tick. Its share of the core stays the same, and threads
   * that it starts do not inherit this. An older kernel ignores the wish, and a refusal is
   * harmless.
   */
  static void preferShortSlices() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment attributes = arena.allocate(ATTRIBUTE_BYTES, Long.BYTES);
      if (SYSCALL.call(SCHED_GETATTR, 0, attributes.address(), ATTRIBUTE_BYTES, 0, 0) == 0
          && attributes.get(ValueLayout.JAVA_INT, POLICY) == SCHED_OTHER) {
        attributes.set(ValueLayout.JAVA_LONG, FLAGS, RESET_ON_FORK);
        attributes.set(ValueLayout.JAVA_LONG, RUNTIME, SLICE_NANOS);
        SYSCALL.call(SCHED_SETATTR, 0, attributes.address(), 0);
      }
    }
  }
}
