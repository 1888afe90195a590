package io.roundhouse.internal.loop;

import org.agrona.concurrent.NanoClock;

/**
 * Guesses whether the application will wait at once for the large operation that it has started,
 * from what it did after the last. Threads may race here, which at worst spoils a guess.
 */
final class JoinHabit {
  private static final long AT_ONCE_NANOS = 200_000;

  private final NanoClock clock;
  private boolean watching;
  private long startedNanos;
  private boolean computes;

  JoinHabit(NanoClock clock) {
    this.clock = clock;
  }

  /** Returns whether the application will probably compute now. */
  boolean onLargeStarted() {
    long now = clock.nanoTime();
    computes |= watching && now - startedNanos > AT_ONCE_NANOS;
    watching = true;
    startedNanos = now;
    return computes;
  }

  void onJoin() {
    if (watching) {
      watching = false;
      computes = clock.nanoTime() - startedNanos > AT_ONCE_NANOS;
    }
  }
}
