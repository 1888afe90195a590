package io.roundhouse.internal.operation;

import io.roundhouse.internal.match.MatchQueue;
import io.roundhouse.internal.wire.Signature;
import org.jspecify.annotations.Nullable;

/** One communicator's pending and latest collective calls, to compare with its peers'. */
public final class Calls {
  /**
   * A call's number has its series above so many bits of count, which may wrap. Ordinary calls are
   * series 0.
   */
  public static final int COUNT_BITS = 40;

  public static final long COUNT_MASK = (1L << COUNT_BITS) - 1;

  private static final int REMEMBERED = 256;
  private static final int REMEMBERED_AT_FIRST = 4;
  private static final int WORDS = 3;
  private static final long[] NONE = new long[WORDS];

  public final MatchQueue<Run<?>> pending = new MatchQueue<>(false);

  /** For each call its number, inverted so that zeros stand for none, and its signature. */
  private long[] latest = NONE;

  private long started;
  private int mask;
  private int untilGrowth = 1;

  Calls(long firstCount) {
    started = firstCount;
  }

  /** Gives an ordinary call its number. The loop does that, so it needs no atomic operation. */
  public void enter(Run<?> run) {
    if (run.tag == Run.UNNUMBERED) {
      run.tag = started++ & COUNT_MASK;
    }
    if (mask != REMEMBERED - 1 && --untilGrowth == 0) {
      grow();
    }
    // The calls that only some ranks make have negative numbers, which come again.
    if (run.tag >= 0) {
      remember(run.tag, run.routine.signature().call(), run.routine.signature().count());
    }
  }

  /** The number of the ordinary call so many before the next one. */
  long before(long calls) {
    return (started - calls) & COUNT_MASK;
  }

  /** Null if that call has not been made yet, or has ended long ago. */
  public @Nullable Signature signatureOf(long number) {
    int at = placeOf(number);
    if (latest[at] == ~number) {
      return new Signature(latest[at + 1], latest[at + 2]);
    }
    Run<?> run = pending.find(0, number);
    return run == null ? null : run.routine.signature();
  }

  /** Whether it is known to have begun and ended. */
  boolean isOver(long number) {
    long seen = ~latest[placeOf(number)];
    return (number < 0
            || seen == number
            || (seen > number && seen >>> COUNT_BITS == number >>> COUNT_BITS && seen != -1))
        && pending.find(0, number) == null;
  }

  private void remember(long number, long call, long count) {
    int at = placeOf(number);
    latest[at] = ~number;
    latest[at + 1] = call;
    latest[at + 2] = count;
  }

  private int placeOf(long number) {
    return WORDS * ((int) (number + (number >>> COUNT_BITS) * 37) & mask);
  }

  /** Most of a program's many communicators make few calls. */
  private void grow() {
    long[] old = latest;
    untilGrowth = REMEMBERED_AT_FIRST;
    mask = (mask == 0 ? REMEMBERED_AT_FIRST : REMEMBERED) - 1;
    latest = new long[WORDS * (mask + 1)];
    for (int at = 0; at < old.length; at += WORDS) {
      if (old[at] != 0) {
        remember(~old[at], old[at + 1], old[at + 2]);
      }
    }
  }
}
