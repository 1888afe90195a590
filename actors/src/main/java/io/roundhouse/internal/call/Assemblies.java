package io.roundhouse.internal.call;

import io.roundhouse.CollectiveMismatchException;
import io.roundhouse.Communicator;
import io.roundhouse.RankFailedException;
import io.roundhouse.RevokedException;
import io.roundhouse.TimedOutException;
import io.roundhouse.internal.operation.Run;
import io.roundhouse.internal.schedules.Digest;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Numbers a communicator's calls of {@link Communicator#among}, which only some ranks make, and
 * keeps nothing of those that succeed. Calls with the same arguments have the same number, so they
 * run one after the other. Any thread may call it.
 */
final class Assemblies {
  private final Members members;

  /** By the digest of their arguments. Only the first of each has started. */
  private final Map<Long, Queue<Run<?>>> pending = new HashMap<>();

  /** A failed call's number stays revoked, so the next attempt needs another. */
  private final Map<Long, Long> failures = new HashMap<>();

  private final AtomicLong names = new AtomicLong();

  Assemblies(Members members) {
    this.members = members;
  }

  /** A number that no other call on this communicator is given, on any rank. */
  long newName() {
    return Digest.of(members.rank(), names.getAndIncrement());
  }

  synchronized void start(long arguments, Run<?> call) {
    Queue<Run<?>> alike = pending.computeIfAbsent(arguments, _ -> new ArrayDeque<>());
    alike.add(call);
    if (alike.size() == 1) {
      submit(arguments, call);
    }
  }

  private void submit(long arguments, Run<?> call) {
    // No other call's number starts with these two bits.
    call.tag = Digest.of(arguments, failures.getOrDefault(arguments, 0L)) >>> 2 | Long.MIN_VALUE;
    call.whenEnded(() -> onEnded(arguments, call));
    if (!call.isDone()) {
      members.submit(call);
    }
  }

  private synchronized void onEnded(long arguments, Run<?> call) {
    if (needsNewNumber(call)) {
      failures.merge(arguments, 1L, Long::sum);
    }
    Queue<Run<?>> alike = Objects.requireNonNull(pending.get(arguments));
    do {
      alike.remove();
    } while (!alike.isEmpty() && alike.element().isDone());
    if (alike.isEmpty()) {
      pending.remove(arguments);
    } else {
      submit(arguments, alike.element());
    }
  }

  private static boolean needsNewNumber(Run<?> call) {
    return switch (call.failure()) {
      // After these, no attempt can succeed.
      case RankFailedException _, RevokedException _, CollectiveMismatchException _ -> false;
      case TimedOutException _ -> call.runner != null;
      case null -> false;
      default -> true;
    };
  }
}
