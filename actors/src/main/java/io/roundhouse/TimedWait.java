package io.roundhouse;

import io.roundhouse.internal.loop.Awaitable;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A wait for a request that gives up after a time. A pool, such as that of Async callbacks, puts
 * another thread in the waiter's place.
 */
final class TimedWait implements Awaitable, Promise.Reaction, ForkJoinPool.ManagedBlocker {
  private final Promise<?> promise;
  private final long startNanos = System.nanoTime();
  private final long nanos;
  private final Thread waiter = Thread.currentThread();
  private volatile boolean over;

  TimedWait(Promise<?> promise, long nanos) {
    this.promise = promise;
    this.nanos = nanos;
  }

  @Override
  public boolean isDone() {
    return promise.isDone() || nanosLeft() <= 0;
  }

  @Override
  public void parkUntilDone() {
    promise.reactForAWhile(this);
    try {
      ForkJoinPool.managedBlock(this);
    } catch (InterruptedException poolStops) {
      waiter.interrupt();
    } finally {
      over = true;
    }
  }

  @Override
  public boolean isReleasable() {
    return isDone() || waiter.isInterrupted();
  }

  @Override
  public boolean block() {
    while (!isReleasable()) {
      LockSupport.parkNanos(promise, nanosLeft());
    }
    return true;
  }

  @Override
  public @Nullable Promise<?> onEnded() {
    if (!over) {
      LockSupport.unpark(waiter);
    }
    return null;
  }

  @Override
  public boolean isSpent() {
    return over;
  }

  private long nanosLeft() {
    return nanos - (System.nanoTime() - startNanos);
  }
}
