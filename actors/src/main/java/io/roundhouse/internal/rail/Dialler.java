package io.roundhouse.internal.rail;

import io.roundhouse.internal.transport.TransportException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs the part of connecting that may block, on threads of its own. A peer that does not answer
 * holds one for a second at a time, so there are several.
 */
public final class Dialler implements AutoCloseable {
  private static final int THREADS = 8;
  private static final long PAUSE_AFTER_FAILURE_NANOS = 100_000_000;

  private final ThreadPoolExecutor threads;
  private final Consumer<Throwable> faults;

  public Dialler(ThreadFactory factory, Consumer<Throwable> faults) {
    this.faults = faults;
    threads =
        new ThreadPoolExecutor(
            THREADS,
            THREADS,
            1,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            factory,
            new ThreadPoolExecutor.DiscardPolicy());
    threads.allowCoreThreadTimeOut(true);
  }

  /** The reply gets the failure, or null. */
  void attempt(Runnable dial, Consumer<@Nullable TransportException> reply) {
    threads.execute(
        () -> {
          try {
            reply.accept(failureOf(dial));
          } catch (RuntimeException | Error e) {
            faults.accept(e);
          }
        });
  }

  private static @Nullable TransportException failureOf(Runnable dial) {
    try {
      dial.run();
      return null;
    } catch (TransportException e) {
      LockSupport.parkNanos(PAUSE_AFTER_FAILURE_NANOS);
      return e;
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
