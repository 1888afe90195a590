package io.roundhouse.internal.job;

import java.util.ArrayDeque;
import java.util.concurrent.locks.LockSupport;

/** What a rank has opened, to be closed in reverse, also when its start fails half way. */
final class Resources {
  private static final long RETRY_NANOS = 200_000_000;

  private final ArrayDeque<Runnable> closers = new ArrayDeque<>();

  void add(Runnable closer) {
    closers.addFirst(closer);
  }

  void close() {
    Runnable closer = closers.pollFirst();
    if (closer != null) {
      try {
        despiteFullHeap(closer);
      } finally {
        close();
      }
    }
  }

  /**
   * Repeats the action for as long as it runs out of memory, which the application may yet free.
   */
  static void despiteFullHeap(Runnable action) {
    while (true) {
      try {
        action.run();
        return;
      } catch (OutOfMemoryError e) {
        LockSupport.parkNanos(RETRY_NANOS);
      }
    }
  }
}
