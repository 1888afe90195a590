package io.roundhouse.internal.observe;

import java.util.concurrent.atomic.AtomicLongArray;

/** One rail's totals. Only the matching actor's loop adds to them, and any thread may read. */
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

  private final AtomicLongArray totals = new AtomicLongArray(Kind.values().length);

  public void add(Kind kind, long amount) {
    totals.setOpaque(kind.ordinal(), totals.getPlain(kind.ordinal()) + amount);
  }

  public long get(Kind kind) {
    return totals.getOpaque(kind.ordinal());
  }
}
