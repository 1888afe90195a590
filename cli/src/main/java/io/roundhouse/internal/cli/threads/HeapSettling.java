package io.roundhouse.internal.cli.threads;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Collects the heap once, when the ranks of this JVM have started. A young collection would copy
 * each constant that all ranks read beside the first object that refers to it, which one rank may
 * write for each message. A full one keeps objects in the order in which they were made, for good.
 */
final class HeapSettling {
  /** With more, the program has made its data already, and the pause would be long. */
  private static final long MOST_USED_BYTES = 512 << 20;

  private final AtomicInteger starting;

  HeapSettling(int ranks) {
    starting = new AtomicInteger(ranks);
  }

  void onRankStarted() {
    Runtime jvm = Runtime.getRuntime();
    if (starting.decrementAndGet() == 0
        && jvm.totalMemory() - jvm.freeMemory() <= MOST_USED_BYTES) {
      jvm.gc();
    }
  }
}
