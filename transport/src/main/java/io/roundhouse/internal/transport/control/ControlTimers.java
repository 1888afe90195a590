package io.roundhouse.internal.transport.control;

import java.time.Duration;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;

/** The control thread's delayed actions. None is cancelled: each checks that it is still wanted. */
final class ControlTimers {
  private record Timer(long dueNanos, Runnable action) {}

  private final long originNanos = System.nanoTime();
  private final Queue<Timer> timers =
      new PriorityQueue<>(Comparator.comparingLong(Timer::dueNanos));

  void after(Duration delay, Runnable action) {
    timers.add(new Timer(now() + delay.toNanos(), action));
  }

  /** {@link Long#MAX_VALUE} if nothing waits. */
  long nanosUntilDue() {
    return timers.isEmpty() ? Long.MAX_VALUE : timers.element().dueNanos - now();
  }

  void runDue() {
    while (nanosUntilDue() <= 0) {
      timers.remove().action.run();
    }
  }

  private long now() {
    return System.nanoTime() - originNanos;
  }
}
