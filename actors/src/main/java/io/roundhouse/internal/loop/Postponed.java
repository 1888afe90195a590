package io.roundhouse.internal.loop;

import java.util.PriorityQueue;

/** Tasks that wait for a time. The clock is read only while there are any. */
final class Postponed {
  private record Task(Runnable action, long dueNanos) {}

  private final PriorityQueue<Task> tasks =
      new PriorityQueue<>((a, b) -> Long.signum(a.dueNanos - b.dueNanos));

  void add(Runnable action, long nanos) {
    tasks.add(new Task(action, System.nanoTime() + nanos));
  }

  boolean isEmpty() {
    return tasks.isEmpty();
  }

  boolean isDue() {
    return !tasks.isEmpty() && tasks.element().dueNanos - System.nanoTime() <= 0;
  }

  Runnable takeFirst() {
    return tasks.remove().action;
  }
}
