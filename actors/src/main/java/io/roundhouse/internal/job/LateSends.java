package io.roundhouse.internal.job;

import io.roundhouse.internal.loop.Uninterruptibly;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Delivers what a closed rank's peers have yet to take. {@code close()} cannot tell whether an
 * exception is on its way out of {@code main}, so it returns, and this keeps the process alive
 * unless one is.
 */
public final class LateSends {
  private static final Set<Thread> DELIVERING = ConcurrentHashMap.newKeySet();

  static {
    try {
      Runtime.getRuntime()
          .addShutdownHook(new Thread(LateSends::awaitAll, "roundhouse-late-sends"));
    } catch (IllegalStateException alreadyExiting) {
      // Then nothing can keep the process alive.
    }
  }

  private static volatile boolean abandoned;

  private LateSends() {}

  /** For a process that is about to fail. */
  public static void abandonAll() {
    abandoned = true;
    DELIVERING.forEach(Thread::interrupt);
  }

  /** An interrupt must make the delivery give up. */
  static void deliver(int rank, Runnable delivery) {
    Thread delivering =
        Thread.ofPlatform()
            .name("roundhouse-closing-" + rank)
            .daemon(false)
            .unstarted(
                () -> {
                  try {
                    delivery.run();
                  } finally {
                    DELIVERING.remove(Thread.currentThread());
                  }
                });
    DELIVERING.add(delivering);
    delivering.start();
    if (isExiting()) {
      awaitAll();
    }
    Thread closer = Thread.currentThread();
    Thread.UncaughtExceptionHandler usual = closer.getUncaughtExceptionHandler();
    closer.setUncaughtExceptionHandler(
        (thread, thrown) -> {
          delivering.interrupt();
          usual.uncaughtException(thread, thrown);
        });
  }

  /** Then the caller is a shutdown hook, and the process ends when that does. */
  private static boolean isExiting() {
    try {
      Runtime.getRuntime().removeShutdownHook(new Thread(() -> {}));
      return false;
    } catch (IllegalStateException exiting) {
      return true;
    }
  }

  private static void awaitAll() {
    // The JVM exits for a signal on a thread of such a name.
    if (abandoned
        || Thread.getAllStackTraces().keySet().stream()
            .anyMatch(it -> it.getName().matches("SIG\\w+ handler"))) {
      abandonAll();
    }
    DELIVERING.forEach(thread -> Uninterruptibly.await(thread::join));
  }
}
