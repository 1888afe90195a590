package io.roundhouse.internal.transport.os;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Anonymous memory files. The kernel frees one with its last descriptor and mapping. */
public final class SharedMemory {
  /** Mappings start at multiples of this: the largest page size of the supported machines. */
  public static final long MAP_ALIGNMENT = 64 * 1024;

  private static final int MFD_CLOEXEC = 1;
  private static final int PROT_READ = 1;
  private static final int PROT_READ_WRITE = 3;
  private static final int MADV_REMOVE = 9;
  private static final int SC_PAGESIZE = 30;
  private static final int SC_PHYS_PAGES = 85;
  private static final int MAP_SHARED = 1;

  private static final Libc CREATE = Libc.returningInt("memfd_create");
  private static final Libc TRUNCATE = Libc.returningInt("ftruncate");
  private static final Libc MAP = Libc.returningLong("mmap");
  private static final Libc UNMAP = Libc.returningInt("munmap");

  private static final Libc ADVISE = Libc.returningInt("madvise");
  private static final Libc SYSCONF = Libc.returningLong("sysconf");

  private SharedMemory() {}

  public static long physicalBytes() {
    return SYSCONF.check(SYSCONF.call(SC_PHYS_PAGES, 0))
        * SYSCONF.check(SYSCONF.call(SC_PAGESIZE, 0));
  }

  /** Returns the descriptor of a new, empty file. The label shows only under /proc. */
  public static int create(String label) {
    try (Arena arena = Arena.ofConfined()) {
      return CREATE.checkInt(CREATE.call(arena.allocateFrom(label).address(), MFD_CLOEXEC));
    }
  }

  /** New bytes read as zero and take no memory until they are touched. */
  public static void resize(int descriptor, long bytes) {
    TRUNCATE.check(TRUNCATE.call(descriptor, bytes));
  }

  /** The segment has no liveness check: touching it after {@link #unmap} crashes the process. */
  public static MemorySegment map(int descriptor, long offset, long bytes) {
    long address = MAP.check(MAP.call(0, bytes, PROT_READ_WRITE, MAP_SHARED, descriptor, offset));
    return MemorySegment.ofAddress(address).reinterpret(bytes);
  }

  /** Maps a file from its start, likewise. */
  public static MemorySegment mapReadOnly(int descriptor, long bytes) {
    long address = MAP.check(MAP.call(0, bytes, PROT_READ, MAP_SHARED, descriptor, 0));
    return MemorySegment.ofAddress(address).reinterpret(bytes).asReadOnly();
  }

  /** Gives the pages behind a mapping back. They read as zero again. */
  public static void discard(MemorySegment mapping) {
    ADVISE.check(ADVISE.call(mapping.address(), mapping.byteSize(), MADV_REMOVE));
  }

  public static void unmap(MemorySegment mapping) {
    UNMAP.check(UNMAP.call(mapping.address(), mapping.byteSize()));
  }
}
