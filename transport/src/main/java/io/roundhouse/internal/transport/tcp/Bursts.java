package io.roundhouse.internal.transport.tcp;

import org.agrona.concurrent.NanoClock;

/**
 * Decides which frames wait for the next poll, so that a burst takes few system calls. A link's
 * first frame never waits. Later ones do while they follow each other closely.
 *
 * <p>That pays if the program then waits for something, and so polls. If it computes instead, the
 * burst's tail is late. Such delays may take a hundredth of the time, and beyond that nothing
 * waits.
 */
final class Bursts {
  /** About the time of two system calls. */
  static final long GAP_NANOS = 10_000;

  static final long LONGEST_WAIT_NANOS = 50_000;

  /** Beyond this, a system call costs little beside its copy. */
  static final int MOST_BYTES = 128 << 10;

  private static final long SHARE_OF_TIME = 100;
  private static final long FORGIVEN_NANOS = 2_000_000;
  private static final long LONGEST_COUNTED_NANOS = 10_000_000;

  private final NanoClock clock;
  private long trustedFromNanos;
  private long latestNanos;
  private long oldestNanos;
  private boolean anyWaits;

  Bursts(NanoClock clock) {
    this.clock = clock;
    trustedFromNanos = clock.nanoTime() - SHARE_OF_TIME * FORGIVEN_NANOS;
  }

  /** For a frame that is not its link's first since the last poll. */
  boolean mayWait(long unwrittenBytes) {
    long now = clock.nanoTime();
    boolean follows = now - latestNanos < GAP_NANOS;
    noteDelay(now);
    oldestNanos = anyWaits ? oldestNanos : now;
    latestNanos = now;
    anyWaits =
        follows
            && unwrittenBytes < MOST_BYTES
            && now - oldestNanos < LONGEST_WAIT_NANOS
            && now - trustedFromNanos >= 0;
    return anyWaits;
  }

  /** All that waited is about to be written. */
  void onFlushing() {
    if (anyWaits) {
      noteDelay(clock.nanoTime());
      anyWaits = false;
    }
  }

  /** A write has returned. Its time is no gap in a burst. */
  void onWritten() {
    latestNanos = clock.nanoTime();
  }

  private void noteDelay(long now) {
    long delay = now - latestNanos;
    if (anyWaits && delay >= GAP_NANOS) {
      long earliest = now - SHARE_OF_TIME * FORGIVEN_NANOS;
      trustedFromNanos = trustedFromNanos - earliest < 0 ? earliest : trustedFromNanos;
      trustedFromNanos += SHARE_OF_TIME * Math.min(delay, LONGEST_COUNTED_NANOS);
    }
  }
}
