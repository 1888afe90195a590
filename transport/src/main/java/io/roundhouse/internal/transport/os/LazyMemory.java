package io.roundhouse.internal.transport.os;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Native memory whose pages cost nothing until they are used. An arena would clear them all. */
public final class LazyMemory {
  private static final int PROT_READ_WRITE = 3;
  private static final int MAP_PRIVATE_ANONYMOUS = 0x22;
  private static final Libc MAP = Libc.returningLong("mmap");

  private LazyMemory() {}

  /** The memory reads as zero, and is freed with the arena. */
  public static MemorySegment allocate(long bytes, Arena arena) {
    long address = MAP.call(0, bytes, PROT_READ_WRITE, MAP_PRIVATE_ANONYMOUS, -1, 0);
    if (address == -Errno.ENOMEM) {
      throw new OutOfMemoryError("cannot map " + bytes + " bytes");
    }
    return MemorySegment.ofAddress(MAP.check(address))
        .reinterpret(bytes, arena, SharedMemory::unmap);
  }
}
