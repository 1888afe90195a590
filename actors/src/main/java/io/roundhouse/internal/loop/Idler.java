package io.roundhouse.internal.loop;

import java.time.Duration;
import org.agrona.concurrent.NanoClock;

/**
 * Decides how a loop without work waits: it spins, then yields, then gives up and sleeps. How long
 * a yield takes shows who else wants the core.
 */
public final class Idler {
  private static final long SPIN_BEFORE_YIELD_NANOS = 50_000;

  /**
   * A yield that takes longer has let another thread run: perhaps the very peer that is awaited.
   */
  private static final long QUICK_YIELD_NANOS = 2_000;

  /** One that takes longer still has lost a time slice to a busy thread, such as a compiler's. */
  private static final long LOST_SLICE_NANOS = 400_000;

  /** For how long after a lost slice the cores count as contended. */
  private static final long CONTENDED_NANOS = 50_000_000;

  /** The peer loses slices too, so on contended cores a wait says little until it is this long. */
  private static final long CONTENDED_PATIENCE_NANOS = 10_000_000;

  /** The scheduler lets many a yield return at once although another thread waits for the core. */
  private static final int QUICK_YIELDS_BEFORE_SPINNING = 64;

  private static final int SPINS_BETWEEN_CLOCK_READS = 32;
  private static final long BRIEF_SPIN_NANOS = 2_000;

  /**
   * Where loops outnumber cores, yielding is far quicker than sleeping for a short operation. In a
   * long one it gives slices away to busy threads, and hides from the kernel that a core is free.
   */
  private static final long CROWDED_PATIENCE_NANOS = 4_000_000;

  private final long limitNanos;
  final boolean coreForLoop;
  private final boolean coreBesideApplication;
  private final NanoClock clock;
  private final Runnable yield;
  private volatile long contendedUntilNanos;

  // These belong to the loop's owner.
  private int spinsLeft;
  private long spinStartNanos;
  private boolean begun;
  private long startNanos;
  private int crowdedYields;
  private boolean joinBegun;
  private long joinStartNanos;

  /**
   * Creates an idler for a loop's share of the machine.
   *
   * @param coreForLoop whether every loop can have a core while the applications wait
   * @param coreBesideApplication whether that holds while they compute, too
   */
  public Idler(
      Duration limit,
      boolean coreForLoop,
      boolean coreBesideApplication,
      NanoClock clock,
      Runnable yield) {
    limitNanos = limit.toNanos();
    this.coreForLoop = coreForLoop;
    this.coreBesideApplication = coreBesideApplication;
    this.clock = clock;
    this.yield = yield;
    contendedUntilNanos = clock.nanoTime();
  }

  void reset() {
    spinsLeft = coreForLoop && crowdedYields == 0 ? SPINS_BETWEEN_CLOCK_READS : 0;
    begun = false;
  }

  /** A thread begins to wait for an operation. */
  void onJoin() {
    joinBegun = false;
    reset();
  }

  /** Whether busy threads have lately taken the core from a wait. Any thread may ask. */
  boolean isContended() {
    return clock.nanoTime() - contendedUntilNanos < 0;
  }

  /**
   * Returns false if it is time to {@link #pause} instead of polling again. It gives the processor
   * no hint, which takes as long as a fifth of a message.
   */
  boolean spin() {
    if (spinsLeft == 0) {
      return false;
    }
    spinsLeft--;

    return true;
  }

  /** For the loop's own thread, which may be taking the program's core. A poll of TCP is slow. */
  boolean spinBriefly() {
    long now = clock.nanoTime();
    if (spinsLeft == SPINS_BETWEEN_CLOCK_READS) {
      spinStartNanos = now;
    }
    return now - spinStartNanos < BRIEF_SPIN_NANOS && spin();
  }

  /**
   * Decides how to go on waiting, or returns false if it is time to sleep.
   *
   * @param lent whether the caller is an application thread with nothing else to do
   * @param applicationParked whether an application thread has left its core free
   */
  boolean pause(boolean lent, boolean applicationParked) {
    return (lent || (applicationParked ? coreForLoop : coreBesideApplication))
        && (coreForLoop ? pauseByClock() : yieldInCrowd());
  }

  private boolean yieldInCrowd() {
    long now = clock.nanoTime();
    if (!joinBegun) {
      joinBegun = true;
      joinStartNanos = now;
    }
    if (limitNanos == 0 || now - joinStartNanos >= Math.max(limitNanos, CROWDED_PATIENCE_NANOS)) {
      return false;
    }
    yield.run();
    return true;
  }

  private boolean pauseByClock() {
    long now = clock.nanoTime();
    if (!begun) {
      begun = true;
      startNanos = now;
    }
    long waited = now - startNanos;
    if (crowdedYields == 0 && waited < SPIN_BEFORE_YIELD_NANOS) {
      spinsLeft = SPINS_BETWEEN_CLOCK_READS;
    } else {
      yield.run();
      onYielded(now, clock.nanoTime() - now);
    }
    // A limit of 0 asks for no waiting at all.
    return waited < limitNanos
        || (limitNanos > 0 && now - contendedUntilNanos < 0 && waited < CONTENDED_PATIENCE_NANOS);
  }

  private void onYielded(long now, long tookNanos) {
    if (tookNanos > LOST_SLICE_NANOS) {
      // Yielding at every wait would give such a thread a slice for each message.
      crowdedYields = 0;
      startNanos += tookNanos;
      contendedUntilNanos = now + CONTENDED_NANOS;
    } else {
      crowdedYields =
          tookNanos > QUICK_YIELD_NANOS
              ? QUICK_YIELDS_BEFORE_SPINNING
              : Math.max(0, crowdedYields - 1);
    }
  }
}
