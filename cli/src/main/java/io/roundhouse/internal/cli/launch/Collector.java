package io.roundhouse.internal.cli.launch;

import java.util.ArrayList;
import java.util.List;

/**
 * Chooses a rank's garbage collector. With a core to itself it gets the serial one, which has no
 * threads to take cores from other ranks. With more, it gets the parallel one on its share.
 */
public final class Collector {
  /** Stands in a command until the rank's host is known. */
  static final String PLACEHOLDER = "-XX:+CollectorForThisHost";

  private static final String SERIAL = "-XX:+UseSerialGC";
  private static final String PARALLEL = "-XX:+UseParallelGC";
  private static final String THREADS = "-XX:ParallelGCThreads=";

  private Collector() {}

  /** For a rank that shares this process's processors with so many, itself included. */
  public static List<String> fillIn(List<String> command, int sharing) {
    int cores = Runtime.getRuntime().availableProcessors() / sharing;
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
