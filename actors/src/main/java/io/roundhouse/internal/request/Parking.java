package io.roundhouse.internal.request;

import io.roundhouse.WaitInterruptedException;
import io.roundhouse.internal.loop.EventLoop;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A thread's sleep until a request ends. A pool, such as that of Async callbacks, puts another
 * thread in the sleeper's place.
 */
final class Parking extends Promise.Listener implements ForkJoinPool.ManagedBlocker {
  private final Promise<?> promise;
  private final long startNanos = System.nanoTime();
  private final long nanos;
  private final Thread waiter = Thread.currentThread();

  private Parking(Promise<?> promise, long nanos) {
    this.promise = promise;
    this.nanos = nanos;
  }

  /** Returns when the request has ended or the time is over. */
  static void until(Promise<?> promise, long nanos) {
    EventLoop loop = promise.home.loop;
    Parking parking = new Parking(promise, nanos);
    if (parking.isOver()) {
      return;
    }
    requireMayWait(loop);
    promise.listen(parking);
    parking.park(loop);
    if (!parking.isOver()) {
      throw new WaitInterruptedException();
    }
  }

  /** The loop is that of the awaited request, which a reduction may be running on any thread. */
  static void requireMayWait(@Nullable EventLoop loop) {
    if (EventLoop.isLoopThread() || (loop != null && loop.isOwner())) {
      throw new IllegalStateException(
          "Waiting for an unfinished request, in a callback on the event loop, would last for ever:"
              + " chain it with thenCompose, or attach the callback with an Async method");
    }
  }

  private void park(@Nullable EventLoop loop) {
    try {
      if (loop != null) {
        loop.setParked(true);
      }
      ForkJoinPool.managedBlock(this);
    } catch (InterruptedException poolStops) {
      waiter.interrupt();
    } finally {
      if (loop != null) {
        loop.setParked(false);
      }
      promise.forget(this);
    }
  }

  @Override
  public boolean isReleasable() {
    return isOver() || waiter.isInterrupted();
  }

  @Override
  public boolean block() {
    while (!isReleasable()) {
      LockSupport.parkNanos(promise, nanosLeft());
    }
    return true;
  }

  @Override
  protected @Nullable Promise<?> onEnded() {
    LockSupport.unpark(waiter);
    return null;
  }

  private boolean isOver() {
    return promise.isDone() || nanosLeft() <= 0;
  }

  private long nanosLeft() {
    return nanos - (System.nanoTime() - startNanos);
  }
}
