package io.roundhouse.internal.request;

import io.roundhouse.Request;
import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.loop.StackRoom;
import io.roundhouse.internal.match.Chain;
import io.roundhouse.internal.match.Entry;
import io.roundhouse.internal.transport.CompiledAlone;
import io.roundhouse.internal.wire.Fault;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The one kind of {@link Request}. An operation is its own request, and is itself the message that
 * starts it and the entry that waits in a queue.
 *
 * <p>Ending it runs only the library's own {@link Listener}s, so any actor may. Users' callbacks
 * hang on futures that the loop's own thread completes.
 */
public class Promise<T extends @Nullable Object> extends Entry implements Request<T> {
  private static final Object NULL_RESULT = new Object();

  /** Follows an end, on whichever thread brings that about or notices it. */
  public abstract static class Listener extends Chain.Node {
    /** It may {@link #settle} a further promise and return that, which saves recursion. */
    protected abstract @Nullable Promise<?> onEnded();
  }

  public final Requests home;

  /** Null while it is pending; then the result or a {@link Failure}. */
  private volatile @Nullable Object state;

  /** Changed only under the lock of its home. */
  private volatile @Nullable Chain<Listener> listeners;

  volatile boolean hasOwnLimit;

  /** For an operation that a rank's actors will end. */
  public Promise(Requests home) {
    this.home = home;
  }

  /** Fails it, if it can still be withdrawn. Only some kinds can. */
  public void withdraw(Fault fault) {}

  /** Whether {@link #orTimeout} can bound it. */
  protected boolean takesLimit() {
    return true;
  }

  /** The requests that its time limit bounds too. */
  protected List<Promise<?>> limitedParts() {
    return List.of();
  }

  /** Its time limit has passed. Any thread may call it. */
  protected void expire(TimeLimit limit) {}

  /** Whether a limit of its own replaces the job's deadline. */
  public final boolean hasOwnLimit() {
    return hasOwnLimit;
  }

  /** The fault's reason, with the ranks numbered as the caller knows them. */
  protected String reasonOf(Fault fault) {
    return fault.reason();
  }

  /** Whether it must fail when the actors stop. If not, other requests end it. */
  protected boolean needsActors() {
    return true;
  }

  /** For the one thread that may end it. */
  public final void succeed(@Nullable T result) {
    state = result == null ? NULL_RESULT : result;
    if (listeners != null) {
      runListeners();
    }
  }

  /** Fails it unless it has ended. Its {@code toString} names the operation in the exception. */
  public void fail(Fault fault) {
    home.failedRanks.note(fault);
    end(new Failure(fault, this));
  }

  public final void fail(Throwable cause) {
    end(new Failure(cause));
  }

  /** Ends it with a result or a failure, unless it has ended. */
  public final void end(@Nullable Object outcome) {
    if (settle(outcome)) {
      runListeners();
    }
  }

  /** Like {@link #end}, but says whether it did, and leaves the listeners to the caller. */
  public final boolean settle(@Nullable Object outcome) {
    synchronized (home) {
      if (state != null) {
        return false;
      }
      if (outcome instanceof Failure failure) {
        failure.noteIn(home.unseen);
      }
      state = outcome == null ? NULL_RESULT : outcome;
      return true;
    }
  }

  /** Settles it like another that has ended. If it has a failure already, that stands for both. */
  public final void settleAs(Promise<?> other) {
    synchronized (home) {
      if (state == null) {
        state = other.state;
        return;
      }
    }
    if (other.state instanceof Failure failure && !failure.equals(state)) {
      failure.dismiss();
    }
  }

  @Override
  public boolean isDone() {
    return state != null || (home.end != null && needsActors() && abandon(home.end));
  }

  /** For one whose end was cut short. It also runs the listeners that have not run. */
  public final boolean abandon(Fault fault) {
    home.failedRanks.note(fault);
    settle(new Failure(fault, this));
    runListeners();
    return true;
  }

  @Override
  @SuppressWarnings({"unchecked", "NullAway", "ReferenceEquality"}) // Null only where T admits it.
  public final T join() {
    if (state == null) {
      await(Long.MAX_VALUE);
    }
    Object outcome = state;
    if (outcome instanceof Failure failure) {
      failure.onSeen();
      throw failure.forCaller();
    }
    return outcome == NULL_RESULT ? null : (T) outcome;
  }

  @Override
  public final boolean await(Duration timeout) {
    long nanos =
        TimeUnit.NANOSECONDS.convert(Objects.requireNonNull(timeout, "timeout must not be null"));
    if (nanos > 0 && !isDone()) {
      await(nanos);
    }
    return isDone();
  }

  /** Runs the loop while it may, and then parks. */
  @CompiledAlone
  private void await(long nanos) {
    StackRoom.require();
    boolean isTimed = nanos != Long.MAX_VALUE;
    long start = isTimed ? System.nanoTime() : 0;
    EventLoop loop = home.loop;
    if (loop != null && loop.borrow(this)) {
      boolean goesOn = true;
      while (state == null && goesOn) {
        goesOn = loop.turn(true) && !(isTimed && System.nanoTime() - start >= nanos);
      }
      loop.giveBack();
    }
    if (state == null) {
      Parking.until(this, isTimed ? nanos - (System.nanoTime() - start) : nanos);
    }
  }

  @Override
  public final void cancel() {
    StackRoom.require();
    if (!isDone()) {
      withdraw(Fault.CANCELLED);
    }
  }

  @Override
  public final Request<T> orTimeout(Duration timeout) {
    StackRoom.require();
    new TimeLimit(Objects.requireNonNull(timeout, "timeout must not be null")).setOn(this);
    return this;
  }

  @Override
  public CompletableFuture<T> toCompletableFuture() {
    StackRoom.require();
    return future().copy();
  }

  /** One that users' callbacks may hang on, and that they must not get hold of. */
  CompletableFuture<T> future() {
    CompletableFuture<T> future = new GuardedFuture<>();
    if (isDone()) {
      copyTo(future);
    } else {
      whenEnded(() -> home.runCallback(() -> copyTo(future)));
    }
    return future;
  }

  private void copyTo(CompletableFuture<T> target) {
    Throwable failure = failure();
    if (failure == null) {
      target.complete(join());
    } else {
      onSeen();
      target.completeExceptionally(failure);
    }
  }

  /** Its failure, if it has one, need not be logged at the close. */
  protected final void onSeen() {
    if (state instanceof Failure failure) {
      failure.onSeen();
    }
  }

  public final boolean hasFailed() {
    return state instanceof Failure;
  }

  /** Why it failed; null if it did not, or has not ended. */
  public final @Nullable Throwable failure() {
    return state instanceof Failure failure ? failure.cause() : null;
  }

  /** Runs a short action of the library's at the end. */
  public final void whenEnded(Runnable action) {
    listen(
        new Listener() {
          @Override
          protected @Nullable Promise<?> onEnded() {
            action.run();
            return null;
          }
        });
  }

  /** If it has ended already, the caller runs the listener. */
  public final void listen(Listener listener) {
    synchronized (home) {
      chain().add(listener);
    }
    if (isDone()) {
      runListeners();
    }
  }

  /** Returns false, and does not add the listener, if it has ended. */
  final boolean listenIfPending(Listener listener) {
    if (isDone()) {
      return false;
    }
    listen(listener);
    return true;
  }

  /** Takes back a listener that no longer matters. It may still run, if this has just ended. */
  final void forget(Listener listener) {
    synchronized (home) {
      if (state == null) {
        chain().remove(listener);
      }
    }
  }

  private Chain<Listener> chain() {
    Chain<Listener> chain = listeners;
    if (chain == null) {
      if (needsActors()) {
        home.listenedTo.add(this);
      }
      chain = listeners = new Chain<>();
    }
    return chain;
  }

  /** A listener that runs out of memory is kept, and runs again when the rank has failed. */
  final void runListeners() {
    for (Listener listener; (listener = takeListener()) != null; ) {
      Promise<?> further;
      try {
        further = listener.onEnded();
      } catch (OutOfMemoryError e) {
        keep(listener);
        throw e;
      }
      while (further != null && (listener = further.takeListener()) != null) {
        keep(listener);
      }
    }
  }

  private void keep(Listener listener) {
    synchronized (home) {
      chain().add(listener);
    }
  }

  private @Nullable Listener takeListener() {
    synchronized (home) {
      Listener first = listeners == null ? null : listeners.first();
      if (first != null) {
        chain().remove(first);
      } else if (listeners != null) {
        listeners = null;
        home.listenedTo.remove(this);
      }
      return first;
    }
  }

  @Override
  public String toString() {
    return "an operation";
  }
}
