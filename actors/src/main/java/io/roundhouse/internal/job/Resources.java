package io.roundhouse.internal.job;

import java.util.ArrayDeque;

/** What a rank has opened, to be closed in reverse, also when its start fails half way. */
final class Resources {
  private final ArrayDeque<Runnable> closers = new ArrayDeque<>();

  void add(Runnable closer) {
    closers.addFirst(closer);
  }

  void close() {
    Runnable closer = closers.pollFirst();
    if (closer != null) {
      try {
        closer.run();
      } finally {
        close();
      }
    }
  }
}
