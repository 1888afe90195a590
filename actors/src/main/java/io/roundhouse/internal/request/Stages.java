package io.roundhouse.internal.request;

import io.roundhouse.Request;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ForkJoinPool;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Builds requests from requests. */
public final class Stages {
  private static final int DEEPEST_NESTING = 16;
  private static final ThreadLocal<int[]> NESTING = ThreadLocal.withInitial(() -> new int[1]);

  private Stages() {}

  /**
   * A callback on a finished request runs at once, so a loop of stages would recurse. Past a small
   * depth it goes on from the event loop instead, with an empty stack.
   */
  public static <T extends @Nullable Object, U extends @Nullable Object> Request<U> derive(
      Request<T> request, Function<CompletableFuture<T>, CompletableFuture<U>> attach) {
    Promise<T> source = (Promise<T>) request;
    CompletableFuture<T> future = source.future();
    int[] nesting = NESTING.get();
    if (nesting[0] >= DEEPEST_NESTING && future.isDone()) {
      CompletableFuture<T> later = new CompletableFuture<>();
      Request<U> derived = new Stage<>(source.home, attach.apply(later));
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
      return new Stage<>(source.home, attach.apply(future));
    } finally {
      nesting[0]--;
    }
  }

  public static Request<Void> all(Collection<? extends Request<?>> requests) {
    Promise<?>[] parts = partsOf(requests);
    All all = new All(parts);
    all.onEnded();
    return all.whole;
  }

  public static Request<Integer> any(List<? extends Request<?>> requests) {
    Promise<?>[] parts = partsOf(requests);
    if (parts.length == 0) {
      throw new IllegalArgumentException("any() of no requests would never end");
    }
    Promise<Integer> any = new Derived<>(homeOf(parts));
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
    Promise<?>[] parts = Objects.requireNonNull(requests, "requests").toArray(new Promise<?>[0]);
    for (Promise<?> part : parts) {
      Objects.requireNonNull(part, "an element of requests");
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

  /** A request that a stage ends. */
  private static final class Stage<T extends @Nullable Object> extends Derived<T> {
    private final CompletableFuture<T> stage;

    Stage(Requests home, CompletableFuture<T> stage) {
      super(home);
      this.stage = stage;
      var _ = stage.whenComplete((_, _) -> onStageEnded());
    }

    /** A stage would swallow what a full heap throws here, and the waiters would sleep for ever. */
    private void onStageEnded() {
      try {
        endWithStage();
      } catch (RuntimeException | Error e) {
        if (home.loop != null) {
          home.loop.onFault(e);
        }
        endWithStage();
      }
    }

    private void endWithStage() {
      if (isDone()) {
        runListeners();
      }
    }

    /** A stage runs later callbacks before the one that ends this request. */
    @Override
    public boolean isDone() {
      if (!super.isDone() && stage.isDone()) {
        try {
          end(stage.join());
        } catch (CompletionException | CancellationException e) {
          fail(e instanceof CompletionException ? Objects.requireNonNullElse(e.getCause(), e) : e);
        }
      }
      return super.isDone();
    }

    @Override
    CompletableFuture<T> future() {
      return stage;
    }
  }

  /** Listens only to the last part that is pending, which as a rule ends last too. */
  private static final class All extends Promise.Listener {
    final Promise<Void> whole;
    private final Promise<?>[] parts;
    private int pending;

    All(Promise<?>[] parts) {
      this.parts = parts;
      whole = new Derived<>(homeOf(parts));
      pending = parts.length;
    }

    @Override
    protected @Nullable Promise<?> onEnded() {
      for (; pending > 0; pending--) {
        if (parts[pending - 1].listenIfPending(this)) {
          return null;
        }
      }
      for (Promise<?> part : parts) {
        if (part.hasFailed()) {
          whole.settleAs(part);
          return whole;
        }
      }
      whole.settle(null);
      return whole;
    }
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
