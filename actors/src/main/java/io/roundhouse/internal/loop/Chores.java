package io.roundhouse.internal.loop;

import java.util.ArrayDeque;
import java.util.PriorityQueue;

/** Work that waits for a loop's next poll, or for a time. The clock is read only while any does. */
final class Chores {
  private record Postponed(Runnable action, long dueNanos) {}

  private final ArrayDeque<Runnable> deferred = new ArrayDeque<>();
  private final PriorityQueue<Postponed> postponed =
      new PriorityQueue<>((a, b) -> Long.signum(a.dueNanos - b.dueNanos));
  private int count;

  void defer(Runnable action) {
    deferred.addLast(action);
    count++;
  }

  void postpone(Runnable action, long nanos) {
    postponed.add(new Postponed(action, System.nanoTime() + nanos));
    count++;
  }

  boolean isEmpty() {
    return count == 0;
  }

  boolean isAnyDue() {
    return count > 0 && (!deferred.isEmpty() || isPostponedDue());
  }

  /** It need not be due, if there is no other. */
  Runnable takeNext() {
    count--;
    return deferred.isEmpty() || isPostponedDue()
        ? postponed.remove().action
        : deferred.removeFirst();
  }

  private boolean isPostponedDue() {
    return !postponed.isEmpty() && postponed.element().dueNanos - System.nanoTime() <= 0;
  }
}
