package io.roundhouse.internal.transport.os;

import io.roundhouse.internal.transport.TransportException;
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
    return SYSCONF.check(SYSCONF.call(SC_PHYS_PAGES, 0)) * pageBytes();
  }

  public static int pageBytes() {
    return SYSCONF.checkInt(SYSCONF.call(SC_PAGESIZE, 0));
  }

  /** Returns the descriptor of a new, empty file. The label shows only under /proc. */
  public static int create(String label) {
    try (Arena arena = Arena.ofConfined()) {
      return CREATE.checkDescriptor(CREATE.call(arena.allocateFrom(label).address(), MFD_CLOEXEC));
    }
  }

  /** New bytes read as zero and take no memory until they are touched. */
  public static void resize(int descriptor, long bytes) {
    TRUNCATE.check(TRUNCATE.call(descriptor, bytes));
  }

  /** The segment has no liveness check: touching it after {@link #unmap} crashes the process. */
  public static MemorySegment map(int descriptor, long offset, long bytes) {
    return map(descriptor, offset, bytes, PROT_READ_WRITE);
  }

  /** Like {@link #map}. */
  public static MemorySegment mapReadOnly(int descriptor, long offset, long bytes) {
    return map(descriptor, offset, bytes, PROT_READ).asReadOnly();
  }

  /** Gives the pages behind a mapping back. They read as zero again. */
  public static void discard(MemorySegment mapping) {
    ADVISE.check(ADVISE.call(mapping.address(), mapping.byteSize(), MADV_REMOVE));
  }

  public static void unmap(MemorySegment mapping) {
    UNMAP.check(UNMAP.call(mapping.address(), mapping.byteSize()));
  }

  private static MemorySegment map(int descriptor, long offset, long bytes, int protection) {
    long address = MAP.call(0, bytes, protection, MAP_SHARED, descriptor, offset);
    if (address == -Errno.ENOMEM) {
      throw new TransportException(
          "cannot map "
              + bytes
              + " bytes: this process has reached its limit on mappings or on address space, and each of its ranks needs 3 mappings for each rank on its host (raise sysctl vm.max_map_count, or ulimit -v)",
          TransportException.Blame.THIS_PROCESS);
    }
    return MemorySegment.ofAddress(MAP.check(address)).reinterpret(bytes);
  }
}
