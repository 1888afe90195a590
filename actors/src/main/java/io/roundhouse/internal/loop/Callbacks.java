package io.roundhouse.internal.loop;

import io.roundhouse.internal.transport.Logging;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Users' callbacks, waiting for the loop's own thread. */
final class Callbacks {
  private static final Logger LOG = Logging.of(Callbacks.class);
  private static final int BATCH = 64;

  private final ConcurrentLinkedQueue<Runnable> queue = new ConcurrentLinkedQueue<>();

  /** Set after each addition, since it is cheaper to read than the queue. */
  private volatile boolean added;

  /** Counts entries into and exits from callbacks, so it is odd while one runs. */
  private final AtomicLong crossings = new AtomicLong();

  // These belong to the timer's thread.
  private long crossingsSeen;
  private long seenSinceNanos;
  private boolean reported;

  /** The one that is running, or that ran out of memory and is to be tried again. */
  private @Nullable Runnable current;

  private volatile @Nullable Thread runningOrphans;

  void add(Runnable callback) {
    queue.add(callback);
    added = true;
  }

  boolean isEmpty() {
    return !added;
  }

  /** For the loop's owner. */
  boolean isRunning() {
    return crossings.getPlain() % 2 == 1;
  }

  /** Runs a batch on the loop's own thread, and returns whether there was any. */
  boolean run() {
    if (!added) {
      return false;
    }
    added = false;
    int ran = 0;
    try {
      for (; ran < BATCH && (current != null || (current = queue.poll()) != null); ran++) {
        runCurrent(current);
      }
    } finally {
      if (ran == BATCH || current != null) {
        added = true;
      }
    }
    // A callback's interrupt would keep the loop from ever parking.
    Thread.interrupted();
    return ran > 0;
  }

  /** Runs, on the caller, what a stopped loop will not. */
  void runOrphans() {
    // A callback may end further requests, whose callbacks must not nest in it.
    if (!Thread.currentThread().equals(runningOrphans)) {
      runningOrphans = Thread.currentThread();
      try {
        for (Runnable callback = queue.poll(); callback != null; callback = queue.poll()) {
          callback.run();
        }
      } finally {
        runningOrphans = null;
      }
    }
  }

  void reportIfSlow(Thread loopThread, long limitNanos) {
    long now = System.nanoTime();
    long current = crossings.get();
    if (current != crossingsSeen) {
      crossingsSeen = current;
      seenSinceNanos = now;
    } else if (current % 2 == 1 && !reported && now - seenSinceNanos >= limitNanos) {
      reported = true;
      Exception stack = new Exception("the callback's stack");
      stack.setStackTrace(loopThread.getStackTrace());
      LOG.warn(
          "A callback has held {} for {} ms, and this rank communicates nothing meanwhile."
              + " Attach long work with an Async method, such as thenRunAsync.",
          loopThread.getName(),
          TimeUnit.NANOSECONDS.toMillis(now - seenSinceNanos),
          stack);
    }
  }

  private void runCurrent(Runnable callback) {
    crossings.setRelease(crossings.getPlain() + 1);
    current = null;
    try {
      callback.run();
    } catch (OutOfMemoryError e) {
      current = callback;
      throw e;
    } finally {
      crossings.setRelease(crossings.getPlain() + 1);
    }
  }
}
