package io.roundhouse.internal.observe;

import java.lang.invoke.MethodHandles;

/** One rail's totals. Only the first loop's actors add to them, and any thread may read. */
public final class Counters {
  /** What is counted. */
  public enum Kind {
    BYTES_SENT,
    BYTES_RECEIVED,
    CHUNKS_SENT,
    CHUNKS_RECEIVED,
    CREDIT_STALLS,
    RETRANSMISSIONS,
    FAILOVERS
  }

  private final long[] totals = new long[Kind.values().length];

  public void add(Kind kind, long amount) {
    totals[kind.ordinal()] += amount;
  }

  public long get(Kind kind) {
    return (long)
        MethodHandles.arrayElementVarHandle(long[].class).getOpaque(totals, kind.ordinal());
  }

  public boolean hasCarried() {
    return get(Kind.BYTES_SENT) + get(Kind.BYTES_RECEIVED) > 0;
  }
}
