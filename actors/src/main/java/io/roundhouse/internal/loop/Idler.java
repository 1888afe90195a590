package io.roundhouse.internal.loop;

import java.time.Duration;

/** Decides how a loop without work waits: it spins, then yields, then gives up and sleeps. */
public final class Idler {
  private static final long SPIN_BEFORE_YIELD_NANOS = 50_000;
  private static final long QUICK_YIELD_NANOS = 2_000;

  /** The scheduler lets many a yield return at once although another thread waits for the core. */
  private static final int QUICK_YIELDS_BEFORE_SPINNING = 64;

  private static final int SPINS_BETWEEN_CLOCK_READS = 64;

  private final long limitNanos;
  private final boolean coreForLoop;
  private final boolean coreBesideApplication;

  // These belong to the loop's owner.
  private long pauses;
  private long startNanos;
  private boolean clockStarted;
  private boolean yielding;
  private int crowdedYields;
  private boolean exhausted;

  /**
   * Creates an idler for a loop's share of the machine.
   *
   * @param coreForLoop whether every loop can have a core while the applications wait
   * @param coreBesideApplication whether that holds while they compute, too
   */
  public Idler(Duration limit, boolean coreForLoop, boolean coreBesideApplication) {
    limitNanos = limit.toNanos();
    this.coreForLoop = coreForLoop;
    this.coreBesideApplication = coreBesideApplication;
  }

  void reset() {
    pauses = 0;
    clockStarted = false;
    yielding = false;
    exhausted = false;
  }

  boolean isExhausted() {
    return exhausted;
  }

  /**
   * Waits for a moment, or returns false if it is time to sleep.
   *
   * @param lent whether the caller is an application thread with nothing else to do
   * @param applicationParked whether an application thread has left its core free
   */
  @SuppressWarnings("ThreadPriorityCheck") // A yield lets a peer on this core run.
  boolean pause(boolean lent, boolean applicationParked) {
    if (!lent && !(applicationParked ? coreForLoop : coreBesideApplication)) {
      exhausted = true;
      return false;
    }
    boolean spin = coreForLoop && crowdedYields == 0 && !yielding;
    if (spin && ++pauses % SPINS_BETWEEN_CLOCK_READS != 0) {
      Thread.onSpinWait();
      return true;
    }
    long now = System.nanoTime();
    if (!spin) {
      Thread.yield();
      // If another thread ran meanwhile, it may be the very peer that a spin would hold up.
      crowdedYields =
          System.nanoTime() - now > QUICK_YIELD_NANOS
              ? QUICK_YIELDS_BEFORE_SPINNING
              : Math.max(0, crowdedYields - 1);
    }
    if (!clockStarted) {
      clockStarted = true;
      startNanos = now;
    }
    yielding = now - startNanos >= SPIN_BEFORE_YIELD_NANOS;
    exhausted = now - startNanos >= limitNanos;
    return !exhausted;
  }
}
