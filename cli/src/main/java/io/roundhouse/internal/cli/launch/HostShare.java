package io.roundhouse.internal.cli.launch;

import java.util.ArrayList;
import java.util.List;

/**
 * Gives a JVM its ranks' share of the host's memory, and a garbage collector for their share of the
 * cores. With one core it gets the serial one, which has no threads to take cores from other ranks.
 * With more, it gets the parallel one on its share.
 */
public record HostShare(int ranksInJvm, int ranksOnHost) {
  /** Stands in a command until the rank's host is known. */
  static final String PLACEHOLDER = "-XX:+CollectorForThisHost";

  private static final String SERIAL = "-XX:+UseSerialGC";
  private static final String PARALLEL = "-XX:+UseParallelGC";
  private static final String THREADS = "-XX:ParallelGCThreads=";

  /** A JVM's own default, and what all heaps of a host may have together. */
  private static final double USUAL_HEAP_PERCENT = 25;

  private static final double ALL_HEAPS_PERCENT = 75;

  String heapOption() {
    return "-XX:MaxRAMPercentage="
        + ranksInJvm * Math.min(USUAL_HEAP_PERCENT, ALL_HEAPS_PERCENT / ranksOnHost);
  }

  /** For a JVM on this host. */
  public List<String> fillIn(List<String> command) {
    return fillIn(command, Runtime.getRuntime().availableProcessors() * ranksInJvm / ranksOnHost);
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
  String inShell() {
    return "cores=$(($(unset OMP_NUM_THREADS OMP_THREAD_LIMIT; nproc || echo 1) * %d / %d)); collector=%s; [ $cores -le 1 ] || collector=\"%s %s$cores\""
        .formatted(ranksInJvm, ranksOnHost, SERIAL, PARALLEL, THREADS);
  }
}
