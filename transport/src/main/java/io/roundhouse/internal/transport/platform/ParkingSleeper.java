package io.roundhouse.internal.transport.platform;

import io.roundhouse.internal.transport.Sleeper;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Parks the thread, for ports that have no descriptor. */
final class ParkingSleeper implements Sleeper {
  private final AtomicBoolean woken = new AtomicBoolean();
  private volatile @Nullable Thread thread;

  @Override
  public void prepareThread() {
    thread = Thread.currentThread();
  }

  @Override
  public void watch(int descriptor) {
    throw new UnsupportedOperationException("a parked thread cannot watch a descriptor");
  }

  @Override
  public void sleep() {
    while (!woken.getAndSet(false)) {
      LockSupport.park(this);
      Thread.interrupted(); // Or it would never park again.
    }
  }

  @Override
  public void wake() {
    woken.set(true);
    LockSupport.unpark(thread);
  }

  @Override
  public void close() {}
}
