package io.roundhouse.internal.cli.launch;

import java.util.ArrayList;
import java.util.List;

/**
 * Gives a rank's JVM its share of the host's memory, and a garbage collector for its share of the
 * cores. With a core to itself it gets the serial one, which has no threads to take cores from
 * other ranks. With more, it gets the parallel one on its share.
 */
public final class HostShare {
  /** Stands in a command until the rank's host is known. */
  static final String PLACEHOLDER = "-XX:+CollectorForThisHost";

  private static final String SERIAL = "-XX:+UseSerialGC";
  private static final String PARALLEL = "-XX:+UseParallelGC";
  private static final String THREADS = "-XX:ParallelGCThreads=";

  /** A JVM's own default, and what all heaps of a host may have together. */
  private static final double USUAL_HEAP_PERCENT = 25;

  private static final double ALL_HEAPS_PERCENT = 75;

  private HostShare() {}

  static String heapOption(int ranksOnHost) {
    return "-XX:MaxRAMPercentage=" + Math.min(USUAL_HEAP_PERCENT, ALL_HEAPS_PERCENT / ranksOnHost);
  }

  public static List<String> fillIn(List<String> command, int cores) {
    List<String> filled = new ArrayList<>(command);
    int at = command.indexOf(PLACEHOLDER);
    if (at >= 0) {
      filled.remove(at);
      filled.addAll(at, cores > 1 ? List.of(PARALLEL, THREADS + cores) : List.of(SERIAL));
    }
    return filled;
  }

  /** The same choice in sh, which leaves it in $collector. nproc would obey OpenMP's variables. */
  static String inShell(int sharing) {
    return "cores=$(($(unset OMP_NUM_THREADS OMP_THREAD_LIMIT; nproc || echo 1) / %d)); collector=%s; [ $cores -le 1 ] || collector=\"%s %s$cores\""
        .formatted(sharing, SERIAL, PARALLEL, THREADS);
  }
}
