package mpi;

import org.jspecify.annotations.Nullable;

/**
 * A non-blocking operation. It goes on in the background, whether or not the program tests it. The
 * call that finds it complete makes it null, or inactive if it is a {@link Prequest}.
 */
public class Request extends RequestArrays implements Freeable {
  private final @Nullable Comm owner;
  private @Nullable Pending<?> pending;

  /** What {@link #getStatus} has found. */
  private @Nullable Status found;

  Request(@Nullable Comm owner, @Nullable Pending<?> pending) {
    this.owner = owner;
    this.pending = pending;
  }

  public void waitFor() {
    waitStatus();
  }

  public Status waitStatus() {
    Pending<?> current = pending;
    if (current == null) {
      return new Status();
    }
    try {
      return finish(current);
    } finally {
      pending = null;
      found = null;
    }
  }

  public boolean test() {
    return testStatus() != null;
  }

  /** Returns null unless it is complete. */
  public @Nullable Status testStatus() {
    return isRunning() ? null : waitStatus();
  }

  /** Like {@link #testStatus}, but leaves the request active. */
  public @Nullable Status getStatus() {
    Pending<?> current = pending;
    return current == null ? new Status() : isRunning() ? null : finish(current);
  }

  /** Withdraws a receive that has not matched. It has no effect on a send or a collective. */
  public void cancel() {
    if (pending != null) {
      pending.request().cancel();
    }
  }

  /** Gives up the handle. The operation goes on. */
  @Override
  public void free() {
    if (pending != null && found == null) {
      pending.finishAlone();
    }
    pending = null;
    found = null;
  }

  public boolean isNull() {
    return pending == null;
  }

  public Status Wait() {
    return waitStatus();
  }

  /** Returns null unless it is complete. */
  public @Nullable Status Test() {
    return testStatus();
  }

  public void Cancel() {
    cancel();
  }

  public void Free() {
    free();
  }

  public boolean Is_null() {
    return isNull();
  }

  final @Nullable Pending<?> pending() {
    return pending;
  }

  final void activate(Pending<?> started) {
    pending = started;
  }

  final boolean isRunning() {
    return pending != null && !pending.request().isDone();
  }

  private Status finish(Pending<?> current) {
    try {
      if (found == null) {
        found = current.await();
      }
      return found;
    } catch (RuntimeException e) {
      throw owner == null ? Errors.translate(e) : owner.failure(e);
    }
  }
}
