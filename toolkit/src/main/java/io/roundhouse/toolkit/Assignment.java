package io.roundhouse.toolkit;

import io.roundhouse.CancelledException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The tasks of one submit or map. A task that waits takes only its place in a list. */
final class Assignment<T, R> {
  final int size;
  final long startNanos = System.nanoTime();

  /** How many of its tasks have been handed out at least once, and how many have ended. */
  int handedOut;

  int ended;

  /** Its tasks that come back without having begun are withdrawn too. */
  boolean isUnwanted;

  private final List<T> tasks;
  private final @Nullable Object[] results;
  private final Function<List<R>, Boolean> succeed;
  private final CompletableFuture<?> future;
  private @Nullable RuntimeException failure;
  private int firstFailed = Integer.MAX_VALUE;

  <V> Assignment(List<T> tasks, CompletableFuture<V> future, Function<List<R>, V> shape) {
    this.tasks = tasks;
    this.future = future;
    size = tasks.size();
    results = new Object[size];
    succeed = all -> future.complete(shape.apply(all));
  }

  T task(int index) {
    return tasks.get(index);
  }

  String name(int index) {
    return size == 1 ? "The task" : "Task " + index + " of " + size;
  }

  void onResult(int index, R result) {
    results[index] = result;
    onEnded(1);
  }

  /** The failure of the first task in the list counts, so that it does not depend on timing. */
  void onFailure(int index, int count, RuntimeException cause) {
    if (index < firstFailed) {
      firstFailed = index;
      failure = cause;
    }
    onEnded(count);
  }

  void onWithdrawn(int index, int count) {
    onFailure(index, count, new CancelledException(name(index) + " was cancelled before it began"));
  }

  void abandon(Throwable cause) {
    future.completeExceptionally(cause);
  }

  @SuppressWarnings("unchecked") // All are results by now.
  void onEnded(int count) {
    ended += count;
    if (ended == size) {
      var _ =
          failure != null
              ? future.completeExceptionally(failure)
              : succeed.apply((List<R>) Arrays.asList(results));
    }
  }
}
