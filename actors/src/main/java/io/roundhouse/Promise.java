package io.roundhouse;

import io.roundhouse.internal.loop.Awaitable;
import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.observe.OperationEvent;
import io.roundhouse.internal.observe.Recorded;
import io.roundhouse.internal.transfer.Group;
import io.roundhouse.internal.transfer.Outcome;
import io.roundhouse.internal.wire.Fault;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The one kind of {@link Request}. Ending it runs only the library's own listeners, so any actor
 * may. Users' callbacks hang on a future that is made when the first is attached, and that the
 * loop's own thread completes.
 */
final class Promise<T extends @Nullable Object> implements Request<T>, Outcome<T>, Awaitable {
  // Updaters, since a VarHandle is slow until the optimising compiler has seen it.
  @SuppressWarnings("rawtypes")
  private static final AtomicReferenceFieldUpdater<Promise, @Nullable Object> STATE =
      AtomicReferenceFieldUpdater.newUpdater(Promise.class, Object.class, "state");

  @SuppressWarnings("rawtypes")
  private static final AtomicReferenceFieldUpdater<Promise, @Nullable CompletableFuture> FUTURE =
      AtomicReferenceFieldUpdater.newUpdater(Promise.class, CompletableFuture.class, "future");

  private static final Object NULL_RESULT = new Object();

  private record Listener(Runnable action, @Nullable Listener next) {}

  private record Failure(Throwable cause) {}

  private final @Nullable EventLoop loop;

  /** While pending, null or a {@link Listener}; then the result or a {@link Failure}. */
  private volatile @Nullable Object state;

  private volatile @Nullable CompletableFuture<T> future;
  private @Nullable Runnable canceller;

  /** {@code loop} is the one that will end it, if any does. */
  Promise(@Nullable EventLoop loop) {
    this.loop = loop;
  }

  /** Wraps a stage, which ends this request. */
  Promise(@Nullable EventLoop loop, CompletableFuture<T> stage) {
    this.loop = loop;
    future = stage;
    var unused =
        stage.whenComplete((result, failure) -> end(failure == null ? result : unwrap(failure)));
  }

  @Nullable EventLoop loop() {
    return loop;
  }

  /** Call it before the operation starts. */
  void recordIfWanted(Group group, Object operation) {
    if (Recorded.operations()) {
      OperationEvent event = OperationEvent.begin(group.ownWorldRank(), operation.toString());
      whenEnded(() -> event.finish(failure()));
    }
  }

  void onCancel(Runnable action) {
    canceller = action;
  }

  @Override
  public void succeed(@Nullable T result) {
    end(result);
  }

  @Override
  public void fail(Fault fault, String operation) {
    fail(RoundhouseException.of(fault, operation));
  }

  void fail(Throwable cause) {
    end(new Failure(cause));
  }

  @Override
  public boolean isDone() {
    if (hasEnded(state)) {
      return true;
    }
    // A wrapped stage runs later callbacks before the one that ends this request.
    CompletableFuture<T> stage = future;
    return stage != null && stage.isDone() && endAs(stage);
  }

  private boolean endAs(CompletableFuture<T> stage) {
    try {
      end(stage.join());
    } catch (RuntimeException e) {
      end(unwrap(e));
    }
    return true;
  }

  @Override
  public T join() {
    if (!isDone()) {
      await();
    }
    if (!(state instanceof Failure(Throwable cause))) {
      return result();
    }
    if (cause instanceof Error error) {
      throw error;
    }
    throw cause instanceof RuntimeException unchecked ? unchecked : new CompletionException(cause);
  }

  private void await() {
    if (loop == null) {
      parkUntilDone();
    } else if (loop.isOwner()) {
      throw new IllegalStateException(
          "join() on an unfinished request, from a callback on the event loop, would wait for ever:"
              + " chain it with thenCompose, or attach the callback with an Async method");
    } else {
      loop.await(this);
    }
    if (!isDone()) {
      throw new WaitInterruptedException();
    }
  }

  @Override
  public void parkUntilDone() {
    Thread waiter = Thread.currentThread();
    whenEnded(() -> LockSupport.unpark(waiter));
    while (!isDone() && !waiter.isInterrupted()) {
      LockSupport.park(this);
    }
  }

  @Override
  public void cancel() {
    if (canceller != null && !isDone()) {
      canceller.run();
    }
  }

  @Override
  public CompletableFuture<T> toCompletableFuture() {
    return future().copy();
  }

  /** Why it failed; null if it did not, or has not ended. */
  @Nullable Throwable failure() {
    return state instanceof Failure(Throwable cause) ? cause : null;
  }

  /** Runs a short action of the library's at the end, on whichever thread ends it. */
  void whenEnded(Runnable action) {
    for (Object seen = state; !hasEnded(seen); seen = state) {
      if (STATE.compareAndSet(this, seen, new Listener(action, (Listener) seen))) {
        return;
      }
    }
    action.run();
  }

  CompletableFuture<T> future() {
    CompletableFuture<T> existing = future;
    if (existing != null) {
      return existing;
    }
    CompletableFuture<T> made = new CompletableFuture<>();
    if (!FUTURE.compareAndSet(this, null, made)) {
      return future();
    }
    if (hasEnded(state) || loop == null) {
      whenEnded(() -> copyTo(made));
    } else {
      EventLoop callbackLoop = loop;
      whenEnded(() -> callbackLoop.runCallback(() -> copyTo(made)));
    }
    return made;
  }

  private void copyTo(CompletableFuture<T> target) {
    Throwable failure = failure();
    if (failure == null) {
      target.complete(result());
    } else {
      target.completeExceptionally(failure);
    }
  }

  @SuppressWarnings({"unchecked", "NullAway", "ReferenceEquality"}) // Null only where T admits it.
  private T result() {
    Object result = state;
    return result == NULL_RESULT ? null : (T) result;
  }

  private void end(@Nullable Object outcome) {
    for (Object seen = state; !hasEnded(seen); seen = state) {
      if (STATE.compareAndSet(this, seen, outcome == null ? NULL_RESULT : outcome)) {
        for (Listener next = (Listener) seen; next != null; next = next.next()) {
          next.action().run();
        }
        return;
      }
    }
  }

  private static boolean hasEnded(@Nullable Object state) {
    return state != null && !(state instanceof Listener);
  }

  private static Failure unwrap(Throwable failure) {
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : null;
    return new Failure(cause == null ? failure : cause);
  }
}
