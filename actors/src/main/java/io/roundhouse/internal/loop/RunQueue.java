package io.roundhouse.internal.loop;

import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A loop's tasks in the order of their causes: messages for addresses, and without an address,
 * things to run. Only the methods that say so are for other than the owner.
 */
final class RunQueue {
  private static final Logger LOG = LoggerFactory.getLogger(RunQueue.class);

  private static final int USUAL_LENGTH = 256;

  private record Task(@Nullable LoopRef<?> address, Object message) {}

  private final ConcurrentLinkedQueue<Task> outside = new ConcurrentLinkedQueue<>();
  private volatile boolean outsideAdded;

  /** A ring of addresses and their messages in turn. Its length is a power of two. */
  private @Nullable Object[] ring = new Object[USUAL_LENGTH];

  private int head;
  private int tail;
  private boolean interrupted;

  void addAsOwner(@Nullable LoopRef<?> address, Object message) {
    if (outsideAdded) {
      takeFromOutside();
    }
    append(address, message);
  }

  /** For any thread. */
  void addFromOutside(@Nullable LoopRef<?> address, Object message) {
    outside.add(new Task(address, message));
    outsideAdded = true;
  }

  /** For any thread. */
  boolean hasOutsideTasks() {
    return outsideAdded;
  }

  boolean isEmpty() {
    return head == tail && !outsideAdded;
  }

  /** Runs up to {@code limit} tasks, and returns how many it ran. */
  @SuppressWarnings("NullAway") // A queued message is never null.
  int run(int limit) {
    if (outsideAdded) {
      takeFromOutside();
    }
    int ran = 0;
    for (; ran < limit && head != tail; ran++) {
      int at = head & (ring.length - 1);
      LoopRef<?> address = (LoopRef<?>) ring[at];
      Object message = ring[at + 1];
      ring[at + 1] = null;
      head += 2;
      if (address == null) {
        runTask((Runnable) message);
      } else {
        address.deliver(message);
      }
    }
    return ran;
  }

  /** Gives back the memory that a burst has taken. */
  void shrink() {
    if (ring.length > USUAL_LENGTH && head == tail) {
      ring = new Object[USUAL_LENGTH];
    }
  }

  void restoreInterrupt() {
    if (interrupted) {
      interrupted = false;
      Thread.currentThread().interrupt();
    }
  }

  /** Akka may have swallowed the owner's interrupt. */
  boolean isInterrupted() {
    return interrupted || Thread.currentThread().isInterrupted();
  }

  private void runTask(Runnable task) {
    try {
      task.run();
    } catch (Exception e) {
      // A mailbox answers an interrupt by throwing, undeclared.
      if (e instanceof InterruptedException) {
        interrupted = true;
      } else {
        LOG.error("A task failed on the event loop", e);
      }
    }
  }

  private void takeFromOutside() {
    outsideAdded = false;
    try {
      for (Task task = outside.peek(); task != null; task = outside.peek()) {
        append(task.address(), task.message());
        outside.remove();
      }
    } catch (OutOfMemoryError e) {
      outsideAdded = true;
      throw e;
    }
  }

  private void append(@Nullable LoopRef<?> address, Object message) {
    if (tail - head == ring.length) {
      grow();
    }
    int at = tail & (ring.length - 1);
    ring[at] = address;
    ring[at + 1] = message;
    tail += 2;
  }

  private void grow() {
    @Nullable Object[] larger = new Object[2 * ring.length];
    for (int at = head; at != tail; at++) {
      larger[at & (larger.length - 1)] = ring[at & (ring.length - 1)];
    }
    ring = larger;
  }
}
