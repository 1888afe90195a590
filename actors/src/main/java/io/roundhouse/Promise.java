package io.roundhouse;

import io.roundhouse.internal.loop.Awaitable;
import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.loop.Unfinished;
import io.roundhouse.internal.observe.Recorded;
import io.roundhouse.internal.transfer.Group;
import io.roundhouse.internal.transfer.Outcome;
import io.roundhouse.internal.wire.Fault;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The one kind of {@link Request}. Ending it runs only the library's own listeners, so any actor
 * may. Users' callbacks hang on a future that is made when the first is attached, and that the
 * loop's own thread completes.
 */
final class Promise<T extends @Nullable Object>
    implements Request<T>, Outcome<T>, Awaitable, Unfinished.Abandonable {
  // Updaters, since a VarHandle is slow until the optimising compiler has seen it.
  @SuppressWarnings("rawtypes")
  private static final AtomicReferenceFieldUpdater<Promise, @Nullable Object> STATE =
      AtomicReferenceFieldUpdater.newUpdater(Promise.class, Object.class, "state");

  @SuppressWarnings("rawtypes")
  private static final AtomicReferenceFieldUpdater<Promise, @Nullable CompletableFuture> FUTURE =
      AtomicReferenceFieldUpdater.newUpdater(Promise.class, CompletableFuture.class, "future");

  private static final Object NULL_RESULT = new Object();

  /**
   * Follows an end. It may {@link #settle} a further promise and return that, which saves
   * recursion.
   */
  interface Reaction {
    @Nullable Promise<?> onEnded();

    /** Whether it no longer matters, and may be dropped. */
    default boolean isSpent() {
      return false;
    }
  }

  private static final class Listener {
    final Reaction reaction;
    @Nullable Listener next;

    Listener(Reaction reaction, @Nullable Listener next) {
      this.reaction = reaction;
      this.next = next;
    }
  }

  private final @Nullable EventLoop loop;

  /** While pending, null or a {@link Listener}; then the result or a {@link Failure}. */
  private volatile @Nullable Object state;

  private volatile @Nullable CompletableFuture<T> future;
  private @Nullable Consumer<Fault> canceller;

  /** Null unless actors end it, and not other requests. */
  private final @Nullable Unfinished unfinished;

  /** The listeners that have yet to run after its end. They belong to the thread that ended it. */
  private @Nullable Listener due;

  /** For an operation that this loop's actors will end. */
  Promise(EventLoop loop) {
    this(loop, loop.unfinished());
  }

  private Promise(@Nullable EventLoop loop, @Nullable Unfinished unfinished) {
    this.loop = loop;
    this.unfinished = unfinished;
  }

  /** For a request that other requests end. A thread that waits for it runs the loop. */
  static <T extends @Nullable Object> Promise<T> ofOthers(@Nullable EventLoop loop) {
    return new Promise<>(loop, (Unfinished) null);
  }

  /** Wraps a stage, which ends this request. */
  Promise(@Nullable EventLoop loop, CompletableFuture<T> stage) {
    this(loop, (Unfinished) null);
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
      Recording.start(this, group, operation);
    }
  }

  /** The action fails the operation with the fault, if it can still be withdrawn. */
  void onCancel(Consumer<Fault> action) {
    canceller = action;
  }

  @Override
  public void succeed(@Nullable T result) {
    end(result);
  }

  @Override
  public void fail(Fault fault, Object operation) {
    end(new Failure(fault, operation));
  }

  void fail(Throwable cause) {
    end(new Failure(cause));
  }

  @Override
  public void abandon(Fault fault) {
    settle(abandoned(fault));
    runListeners();
  }

  @Override
  public boolean isDone() {
    if (hasEnded(state)) {
      return true;
    }
    if (unfinished != null) {
      return unfinished.end() != null && endIfNotListed(unfinished);
    }
    // A wrapped stage runs later callbacks before the one that ends this request.
    CompletableFuture<T> stage = future;
    return stage != null && stage.isDone() && endAs(stage);
  }

  private boolean endIfNotListed(Unfinished list) {
    STATE.compareAndSet(this, null, abandoned(Objects.requireNonNull(list.end())));
    return hasEnded(state);
  }

  private static Failure abandoned(Fault fault) {
    return new Failure(fault, "an operation");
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
      await(this);
    }
    if (!(state instanceof Failure failure)) {
      return result();
    }
    Throwable cause = failure.cause();
    if (cause instanceof Error error) {
      throw error;
    }
    if (cause instanceof RoundhouseException ours) {
      throw ours.withCallersStack();
    }
    throw cause instanceof RuntimeException unchecked ? unchecked : new CompletionException(cause);
  }

  boolean endsWithin(Duration timeout) {
    long nanos = TimeUnit.NANOSECONDS.convert(Objects.requireNonNull(timeout, "timeout"));
    if (nanos > 0 && !isDone()) {
      await(new TimedWait(this, nanos));
    }
    return isDone();
  }

  private void await(Awaitable end) {
    if (loop == null) {
      end.parkUntilDone();
    } else if (loop.isOwner()) {
      throw new IllegalStateException(
          "join() on an unfinished request, from a callback on the event loop, would wait for ever:"
              + " chain it with thenCompose, or attach the callback with an Async method");
    } else {
      loop.await(end);
    }
    if (!end.isDone()) {
      throw new WaitInterruptedException();
    }
  }

  @Override
  public void parkUntilDone() {
    new TimedWait(this, Long.MAX_VALUE).parkUntilDone();
  }

  @Override
  public void cancel() {
    withdraw(Fault.CANCELLED);
  }

  void withdrawAfter(Duration timeout) {
    long nanos = TimeUnit.NANOSECONDS.convert(Objects.requireNonNull(timeout, "timeout"));
    if (canceller != null && !isDone()) {
      // Completing the alarm also takes it off the JDK's timer.
      CompletableFuture<Boolean> alarm =
          new CompletableFuture<Boolean>().completeOnTimeout(true, nanos, TimeUnit.NANOSECONDS);
      whenEnded(() -> alarm.complete(false));
      var unused =
          alarm.thenAccept(
              rang -> {
                if (rang) {
                  withdraw(
                      Fault.of(
                          Fault.Kind.TIMED_OUT,
                          "nothing came within " + TimeUnit.NANOSECONDS.toMillis(nanos) + " ms"));
                }
              });
    }
  }

  void withdraw(Fault fault) {
    if (canceller != null && !isDone()) {
      canceller.accept(fault);
    }
  }

  @Override
  public CompletableFuture<T> toCompletableFuture() {
    return future().copy();
  }

  boolean hasFailed() {
    return state instanceof Failure;
  }

  /** Why it failed; null if it did not, or has not ended. */
  @Nullable Throwable failure() {
    return state instanceof Failure failure ? failure.cause() : null;
  }

  /** Runs a short action of the library's at the end, on whichever thread ends it. */
  void whenEnded(Runnable action) {
    react(
        () -> {
          action.run();
          return null;
        });
  }

  void react(Reaction reaction) {
    if (state == null && unfinished != null) {
      Unfinished.Node node = unfinished.add(this);
      if (node == null) {
        endIfNotListed(unfinished);
      } else {
        addListener(
            () -> {
              node.run();
              return null;
            });
      }
    }
    addListener(reaction);
  }

  /**
   * For a reaction that may be spent long before the end. Those that are spent already make room.
   */
  void reactForAWhile(Reaction reaction) {
    if (state instanceof Listener first) {
      ArrayDeque<Reaction> kept = new ArrayDeque<>();
      for (Listener listener = first; listener != null; listener = listener.next) {
        if (!listener.reaction.isSpent()) {
          kept.push(listener.reaction);
        }
      }
      Listener rebuilt = null;
      for (Reaction each : kept) {
        rebuilt = new Listener(each, rebuilt);
      }
      STATE.compareAndSet(this, first, rebuilt);
    }
    react(reaction);
  }

  private void addListener(Reaction reaction) {
    for (Object seen = state; !hasEnded(seen); seen = state) {
      if (STATE.compareAndSet(this, seen, new Listener(reaction, (Listener) seen))) {
        return;
      }
    }
    Promise<?> further = reaction.onEnded();
    if (further != null) {
      further.runListeners();
    }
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
    if (hasEnded(state)) {
      copyTo(made);
    } else if (loop == null) {
      whenEnded(() -> Stages.runShallow(() -> copyTo(made)));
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
    if (settle(outcome) && due != null) {
      runListeners();
    }
  }

  /**
   * Ends it like another that has ended, or successfully, but leaves its listeners to the caller.
   */
  void settleAs(@Nullable Promise<?> other) {
    settle(other == null ? null : other.state);
  }

  /**
   * Ends it unless it has ended, and says whether it did. That leaves its listeners to the caller.
   */
  boolean settle(@Nullable Object outcome) {
    for (Object seen = state; !hasEnded(seen); seen = state) {
      if (STATE.compareAndSet(this, seen, outcome == null ? NULL_RESULT : outcome)) {
        due = (Listener) seen;
        return true;
      }
    }
    return false;
  }

  private void runListeners() {
    for (Listener listener; (listener = due) != null; ) {
      Promise<?> further = listener.reaction.onEnded();
      due = further == null ? listener.next : further.takeListenersBefore(listener.next);
    }
  }

  private @Nullable Listener takeListenersBefore(@Nullable Listener rest) {
    Listener first = due;
    due = null;
    if (first == null) {
      return rest;
    }
    Listener last = first;
    while (last.next != null) {
      last = last.next;
    }
    last.next = rest;
    return first;
  }

  private static boolean hasEnded(@Nullable Object state) {
    return state != null && !(state instanceof Listener);
  }

  private static Failure unwrap(Throwable failure) {
    Throwable cause = failure instanceof CompletionException ? failure.getCause() : null;
    return new Failure(cause == null ? failure : cause);
  }
}
