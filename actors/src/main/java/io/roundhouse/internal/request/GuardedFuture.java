package io.roundhouse.internal.request;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A future that refuses to block an event loop, and so do the stages that are chained to it. */
final class GuardedFuture<T extends @Nullable Object> extends CompletableFuture<T> {
  @Override
  public <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
    return new GuardedFuture<>();
  }

  @Override
  public T join() {
    requireMayWait();
    return super.join();
  }

  @Override
  public T get() throws InterruptedException, ExecutionException {
    requireMayWait();
    return super.get();
  }

  @Override
  public T get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    if (timeout > 0) {
      requireMayWait();
    }
    return super.get(timeout, unit);
  }

  private void requireMayWait() {
    if (!isDone()) {
      Parking.requireMayWait(null);
    }
  }
}
