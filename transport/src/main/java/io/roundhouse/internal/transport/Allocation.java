package io.roundhouse.internal.transport;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Zeroed native memory that starts on a page. It outlives the device that gave it.
 *
 * @param free for any thread, once; touching the memory afterwards may crash the process
 * @param isChecked whether touching it afterwards throws instead
 */
public record Allocation(MemorySegment memory, Runnable free, boolean isChecked) {
  private static final long PAGE_BYTES = 4096;

  /** Memory that belongs to no device. */
  public static Allocation plain(long bytes) {
    Arena arena = Arena.ofShared();
    return new Allocation(arena.allocate(bytes, PAGE_BYTES), arena::close, true);
  }
}
