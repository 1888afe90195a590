package io.roundhouse.internal.request;

import io.roundhouse.Request;
import io.roundhouse.internal.wire.Fault;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** What {@link Request#orTimeout} sets. */
public final class TimeLimit {
  private final long nanos;

  TimeLimit(Duration time) {
    nanos = TimeUnit.NANOSECONDS.convert(time);
  }

  /** The event reads like "nothing came". */
  public Fault fault(String event) {
    return Fault.of(
        Fault.Kind.TIMED_OUT,
        event + " within " + TimeUnit.NANOSECONDS.toMillis(nanos) + " ms (orTimeout)");
  }

  void setOn(Promise<?> request) {
    if (!request.takesLimit()) {
      throw new UnsupportedOperationException(
          "orTimeout cannot stop the callbacks of a chained stage: call it on the operation itself,"
              + " as in receive(…).orTimeout(limit).thenApply(…), or wait with await(limit)");
    }
    List<Promise<?>> operations = new ArrayList<>();
    Deque<Promise<?>> open = new ArrayDeque<>(List.of(request));
    for (Promise<?> next; (next = open.poll()) != null; ) {
      if (!next.isDone()) {
        next.hasOwnLimit = true;
        operations.add(next);
        open.addAll(next.limitedParts());
      }
    }
    if (!operations.isEmpty()) {
      // Completing the alarm also takes it off the JDK's timer.
      CompletableFuture<Boolean> alarm = new CompletableFuture<>();
      request.whenEnded(() -> alarm.complete(false));
      var _ = alarm.thenAccept(rang -> expire(rang ? operations : List.of()));
      var _ = alarm.completeOnTimeout(true, nanos, TimeUnit.NANOSECONDS);
    }
  }

  private void expire(List<Promise<?>> operations) {
    for (Promise<?> operation : operations) {
      if (!operation.isDone()) {
        operation.expire(this);
      }
    }
  }
}
