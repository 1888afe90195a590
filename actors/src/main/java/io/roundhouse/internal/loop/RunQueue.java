package io.roundhouse.internal.loop;

import akka.actor.ActorCell;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A loop's tasks in the order of their causes: messages for actors, and without an actor, things to
 * run. Only the methods that say so are for other than the owner.
 */
final class RunQueue {
  private static final Logger LOG = LoggerFactory.getLogger(RunQueue.class);

  private record Task(@Nullable ActorCell actor, Object message) {}

  private final ConcurrentLinkedQueue<Task> outside = new ConcurrentLinkedQueue<>();
  private volatile boolean outsideAdded;

  /** A ring of actors and their messages in turn. Its length is a power of two. */
  private @Nullable Object[] ring = new Object[256];

  private int head;
  private int tail;
  private boolean interrupted;

  void addAsOwner(@Nullable ActorCell actor, Object message) {
    if (outsideAdded) {
      takeFromOutside();
    }
    append(actor, message);
  }

  /** For any thread. */
  void addFromOutside(@Nullable ActorCell actor, Object message) {
    outside.add(new Task(actor, message));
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
  int run(int limit) {
    if (outsideAdded) {
      takeFromOutside();
    }
    int ran = 0;
    for (; ran < limit && head != tail; ran++) {
      int at = head & (ring.length - 1);
      ActorCell actor = (ActorCell) ring[at];
      Object message = Objects.requireNonNull(ring[at + 1]);
      ring[at + 1] = null;
      head += 2;
      try {
        if (actor == null) {
          ((Runnable) message).run();
        } else {
          LoopDispatcher.deliver(actor, message);
        }
      } catch (Exception e) {
        onThrown(e);
      }
    }
    return ran;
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

  private void onThrown(Exception e) {
    // A mailbox answers an interrupt by throwing, undeclared.
    if (e instanceof InterruptedException) {
      interrupted = true;
    } else {
      LOG.error("A task failed on the event loop", e);
    }
  }

  private void takeFromOutside() {
    outsideAdded = false;
    for (Task task = outside.poll(); task != null; task = outside.poll()) {
      append(task.actor(), task.message());
    }
  }

  private void append(@Nullable ActorCell actor, Object message) {
    if (tail - head == ring.length) {
      grow();
    }
    int at = tail & (ring.length - 1);
    ring[at] = actor;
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
