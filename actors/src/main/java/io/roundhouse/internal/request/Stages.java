package io.roundhouse.internal.request;

import io.roundhouse.Request;
import io.roundhouse.internal.loop.StackRoom;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds requests from requests. */
public final class Stages {
  private static final int DEEPEST_NESTING = 16;
  private static final ThreadLocal<int[]> NESTING = ThreadLocal.withInitial(() -> new int[1]);

  private Stages() {}

  public static <T extends @Nullable Object, U extends @Nullable Object> Request<U> derive(
      Request<T> request, Function<CompletableFuture<T>, CompletableFuture<U>> attach) {
    return derive(request, attach, false);
  }

  /** For a callback that is shown the request's failure, and passes it on. */
  public static <T extends @Nullable Object> Request<T> observe(
      Request<T> request, Function<CompletableFuture<T>, CompletableFuture<T>> attach) {
    return derive(request, attach, true);
  }

  /**
   * A callback on a finished request runs at once, so a loop of stages would recurse. Past a small
   * depth it goes on from the event loop instead, with an empty stack.
   */
  private static <T extends @Nullable Object, U extends @Nullable Object> Request<U> derive(
      Request<T> request,
      Function<CompletableFuture<T>, CompletableFuture<U>> attach,
      boolean observes) {
    StackRoom.require();
    Promise<T> source = (Promise<T>) request;
    CompletableFuture<T> future = source.future();
    CompletableFuture<T> shown = observes ? future : null;
    int[] nesting = NESTING.get();
    if (nesting[0] >= DEEPEST_NESTING && future.isDone()) {
      CompletableFuture<T> later = new GuardedFuture<>();
      Request<U> derived = new Stage<>(source.home, attach.apply(later), shown);
      source.home.runCallback(
          () -> {
            var _ =
                future.handle(
                    (result, failure) ->
                        failure == null
                            ? later.complete(result)
                            : later.completeExceptionally(failure));
          });
      return derived;
    }
    nesting[0]++;
    try {
      return new Stage<>(source.home, attach.apply(future), shown);
    } finally {
      nesting[0]--;
    }
  }

  public static Request<Void> all(Collection<? extends Request<?>> requests) {
    Promise<?>[] parts = partsOf(requests);
    return new All(homeOf(parts), parts);
  }

  public static Request<Integer> any(List<? extends Request<?>> requests) {
    Promise<?>[] parts = partsOf(requests);
    if (parts.length == 0) {
      throw new IllegalArgumentException("any() of no requests would never end");
    }
    Promise<Integer> any =
        new Derived<>(homeOf(parts)) {
          @Override
          protected void expire(TimeLimit limit) {
            fail(limit.fault("none of its requests ended"));
          }

          @Override
          public String toString() {
            return "any()";
          }
        };
    for (int index = 0; index < parts.length; index++) {
      if (parts[index].isDone()) {
        any.succeed(index);
        return any;
      }
    }
    Candidate[] candidates = new Candidate[parts.length];
    for (int index = 0; index < parts.length; index++) {
      candidates[index] = new Candidate(any, index);
      parts[index].listen(candidates[index]);
    }
    any.whenEnded(
        () -> {
          for (int index = 0; index < parts.length; index++) {
            parts[index].forget(candidates[index]);
          }
        });
    return any;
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

  private static Promise<?>[] partsOf(Collection<? extends Request<?>> requests) {
    StackRoom.require();
    Promise<?>[] parts =
        Objects.requireNonNull(requests, "requests must not be null").toArray(new Promise<?>[0]);
    for (Promise<?> part : parts) {
      Objects.requireNonNull(part, "an element of requests must not be null");
    }
    return parts;
  }

  private static Requests homeOf(Promise<?>[] parts) {
    for (Promise<?> part : parts) {
      if (part.home.loop != null) {
        return part.home;
      }
    }
    return Requests.NO_RANK;
  }

  private static final class Candidate extends Promise.Listener {
    private final Promise<Integer> any;
    private final int index;

    Candidate(Promise<Integer> any, int index) {
      this.any = any;
      this.index = index;
    }

    @Override
    protected @Nullable Promise<?> onEnded() {
      return any.settle(index) ? any : null;
    }
  }
}
