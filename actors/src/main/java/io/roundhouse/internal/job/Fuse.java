package io.roundhouse.internal.job;

import io.roundhouse.internal.wire.Fault;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Holds the fault that ends a rank. Any thread may blow it with a throwable, which allocates
 * nothing and loads no class, since the heap may be full. The rank's timer thread then does the
 * rest.
 */
final class Fuse implements Consumer<Throwable> {
  private static final int RESERVE_BYTES = 2 << 20;

  private static final long LOOK_NANOS = 100_000_000;
  private static final int MOST_LOOKS = 30;

  /**
   * Heap that is let go if the application frees none, so that there is room to fail the requests.
   */
  @SuppressWarnings("UnusedVariable")
  private static volatile byte @Nullable [] reserve;

  private final int rank;
  private volatile @Nullable Throwable thrown;
  private volatile @Nullable Fault verdict;
  private volatile @Nullable Thread watcher;

  @SuppressWarnings("UnusedVariable")
  private volatile byte @Nullable [] probe;

  Fuse(int rank) {
    this.rank = rank;
    keepReserve();
    // Its first use by this class loader needs heap, so that must not be when the heap is full.
    Objects.requireNonNull(OutOfMemoryError.class);
  }

  @Override
  public synchronized void accept(Throwable cause) {
    if (!isBlown()) {
      thrown = cause;
    }

    LockSupport.unpark(watcher);
  }

  synchronized void blow(Fault fault) {
    if (!isBlown()) {
      verdict = fault;
    }
    LockSupport.unpark(watcher);
  }

  void wakeWhenBlown(Thread thread) {
    watcher = thread;
  }

  boolean isBlown() {
    return thrown != null || verdict != null;
  }

  /**
   * Waits a while for a full heap to have room again. A class that fails to initialise meanwhile
   * would stay unusable, for the application too, and one that is still allocating would take the
   * reserve.
   */
  void awaitRoom() {
    int successes = 0;
    for (int looks = 0; thrown instanceof OutOfMemoryError && successes < 2; looks++) {
      if (looks == MOST_LOOKS) {
        dropReserve();
        return;
      }
      LockSupport.parkNanos(LOOK_NANOS);
      try {
        probe = new byte[RESERVE_BYTES];
        probe = null;
        successes++;
      } catch (OutOfMemoryError stillFull) {
        successes = 0;
      }
    }
  }

  /** For a fuse that has blown. */
  Fault fault() {
    Throwable cause = thrown;
    return cause != null ? Fault.internal(rank, cause) : Objects.requireNonNull(verdict);
  }

  private static void keepReserve() {
    if (reserve == null) {
      reserve = new byte[RESERVE_BYTES];
    }
  }

  private static void dropReserve() {
    reserve = null;
  }
}
