package io.roundhouse.internal.loop;

import java.util.ArrayDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The mailboxes that have messages. Only the methods that say so are for other than the owner. */
final class RunQueue {
  private static final Logger LOG = LoggerFactory.getLogger(RunQueue.class);

  private final ArrayDeque<Runnable> local = new ArrayDeque<>();
  private final ConcurrentLinkedQueue<Runnable> outside = new ConcurrentLinkedQueue<>();
  private boolean interrupted;

  void addAsOwner(Runnable task) {
    local.addLast(task);
  }

  /** For any thread. */
  void addFromOutside(Runnable task) {
    outside.add(task);
  }

  /** For any thread. */
  boolean hasOutsideTasks() {
    return !outside.isEmpty();
  }

  boolean isEmpty() {
    return local.isEmpty() && outside.isEmpty();
  }

  /** Runs up to {@code limit} tasks, and returns how many it ran. */
  int run(int limit) {
    for (Runnable task = outside.poll(); task != null; task = outside.poll()) {
      local.addLast(task);
    }
    int ran = 0;
    while (ran < limit && !local.isEmpty()) {
      ran++;
      try {
        local.removeFirst().run();
      } catch (Exception e) {
        // Akka answers an interrupt by throwing, undeclared, between two messages.
        if (e instanceof InterruptedException) {
          interrupted = true;
        } else {
          LOG.error("A task failed on the event loop", e);
        }
      }
    }
    return ran;
  }

  /** Whether Akka has swallowed an interrupt of the owner. */
  boolean wasInterrupted() {
    return interrupted;
  }

  void restoreInterrupt() {
    if (interrupted) {
      interrupted = false;
      Thread.currentThread().interrupt();
    }
  }
}
