package io.roundhouse.internal.transport.os;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** The processors on which this process may run. */
public final class Affinity {
  /** Linux supports up to 8,192 processors. */
  private static final int MASK_BYTES = 1024;

  private static final Libc GET = Libc.returningInt("sched_getaffinity");
  private static final Libc SET = Libc.returningInt("sched_setaffinity");

  private static final Libc SYSCONF = Libc.returningLong("sysconf");
  private static final int SC_NPROCESSORS_ONLN = 84;

  private Affinity() {}

  public static BitSet ofThisThread() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment mask = arena.allocate(MASK_BYTES, Long.BYTES);
      GET.check(GET.call(0, MASK_BYTES, mask.address()));
      return BitSet.valueOf(mask.toArray(ValueLayout.JAVA_LONG));
    }
  }

  /** How many processors the machine has, whether or not they are open to this thread. */
  public static int ofMachine() {
    return SYSCONF.checkInt(SYSCONF.call(SC_NPROCESSORS_ONLN));
  }

  /**
   * Keeps all threads, and so those that they start, to {@code count} of so many shares of the
   * processors.
   */
  public static void bindToShares(int first, int count, int shares) {
    List<Integer> processors =
        ofThisThread().stream().boxed().sorted(Comparator.comparing(Affinity::placeOf)).toList();
    BitSet own = new BitSet();
    IntStream.range(first, first + count)
        .forEach(index -> own.or(share(processors, index, shares)));
    long[] words = own.toLongArray();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment mask = arena.allocateFrom(ValueLayout.JAVA_LONG, words);
      SET.check(SET.call(0, mask.byteSize(), mask.address()));
      for (String thread : Objects.requireNonNull(new File("/proc/self/task").list())) {
        // This fails only for a thread that has ended meanwhile.
        var _ = SET.call(Long.parseLong(thread), mask.byteSize(), mask.address());
      }
    }
  }

  /** With fewer processors than shares, several shares are the same one. */
  static BitSet share(List<Integer> processors, int index, int shares) {
    int first = index * processors.size() / shares;
    int end = Math.max(first + 1, (index + 1) * processors.size() / shares);
    BitSet share = new BitSet();
    processors.subList(first, end).forEach(share::set);
    return share;
  }

  /** Sorts a socket's cores, and a core's hardware threads, next to each other. */
  private static long placeOf(int processor) {
    return topology(processor, "physical_package_id") << Integer.SIZE
        | topology(processor, "core_id");
  }

  private static long topology(int processor, String file) {
    try {
      return Long.parseLong(
          Files.readString(Path.of("/sys/devices/system/cpu/cpu" + processor, "topology", file))
              .strip());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
