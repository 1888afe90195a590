package io.roundhouse;

import io.roundhouse.internal.loop.EventLoop;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds requests from requests. */
final class Stages {
  private static final int DEEPEST_NESTING = 16;
  private static final ThreadLocal<int[]> NESTING = ThreadLocal.withInitial(() -> new int[1]);

  private Stages() {}

  /**
   * A callback on a finished request runs at once, so a loop of stages would recurse. Past a small
   * depth it goes on from the event loop instead, with an empty stack.
   */
  static <T extends @Nullable Object, U extends @Nullable Object> Request<U> derive(
      Request<T> request, Function<CompletableFuture<T>, CompletableFuture<U>> attach) {
    Promise<T> source = (Promise<T>) request;
    EventLoop loop = source.loop();
    int[] nesting = NESTING.get();
    if (nesting[0] >= DEEPEST_NESTING && source.future().isDone()) {
      CompletableFuture<T> later = new CompletableFuture<>();
      Promise<U> derived = new Promise<>(loop, attach.apply(later));
      Runnable resume = () -> relay(source.future(), later);
      if (loop == null) {
        later.defaultExecutor().execute(resume);
      } else {
        loop.runCallback(resume);
      }
      return derived;
    }
    nesting[0]++;
    try {
      return new Promise<>(loop, attach.apply(source.future()));
    } finally {
      nesting[0]--;
    }
  }

  static Request<Void> all(Collection<? extends Request<?>> requests) {
    Promise<?>[] parts = partsOf(requests);
    Promise<Void> all = Promise.ofOthers(loopOf(parts));
    if (parts.length == 0) {
      all.succeed(null);
    }
    AtomicInteger remaining = new AtomicInteger(parts.length);
    Promise.Reaction countDown =
        () -> {
          if (remaining.decrementAndGet() > 0) {
            return null;
          }
          all.settleAs(firstFailed(parts));
          return all;
        };
    for (Promise<?> part : parts) {
      part.react(countDown);
    }
    return all;
  }

  static Request<Integer> any(List<? extends Request<?>> requests) {
    Promise<?>[] parts = partsOf(requests);
    if (parts.length == 0) {
      throw new IllegalArgumentException("any() of no requests would never end");
    }
    Promise<Integer> any = Promise.ofOthers(loopOf(parts));
    for (int index = 0; index < parts.length && !any.isDone(); index++) {
      if (parts[index].isDone()) {
        any.succeed(index);
      }
    }
    for (int index = 0; index < parts.length && !any.isDone(); index++) {
      parts[index].reactForAWhile(new Candidate(any, index));
    }
    return any;
  }

  private record Candidate(Promise<Integer> any, int index) implements Promise.Reaction {
    @Override
    public @Nullable Promise<?> onEnded() {
      return any.settle(index) ? any : null;
    }

    @Override
    public boolean isSpent() {
      return any.isDone();
    }
  }

  private static Promise<?>[] partsOf(Collection<? extends Request<?>> requests) {
    Promise<?>[] parts = Objects.requireNonNull(requests, "requests").toArray(new Promise<?>[0]);
    for (Promise<?> part : parts) {
      Objects.requireNonNull(part, "an element of requests");
    }
    return parts;
  }

  private static @Nullable EventLoop loopOf(Promise<?>[] parts) {
    for (Promise<?> part : parts) {
      if (part.loop() != null) {
        return part.loop();
      }
    }
    return null;
  }

  /** Runs it here, unless callbacks are nested too deeply already. */
  static void runShallow(Runnable action) {
    int[] nesting = NESTING.get();
    if (nesting[0] >= DEEPEST_NESTING) {
      ForkJoinPool.commonPool().execute(action);
      return;
    }
    nesting[0]++;
    try {
      action.run();
    } finally {
      nesting[0]--;
    }
  }

  private static @Nullable Promise<?> firstFailed(Promise<?>[] parts) {
    for (Promise<?> part : parts) {
      if (part.failure() != null) {
        return part;
      }
    }
    return null;
  }

  private static <T extends @Nullable Object> void relay(
      CompletableFuture<T> from, CompletableFuture<T> to) {
    var unused =
        from.whenComplete(
            (result, failure) -> {
              if (failure == null) {
                to.complete(result);
              } else {
                to.completeExceptionally(failure);
              }
            });
  }
}
