package io.roundhouse.internal.observe;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;

/** One rail's totals. Only the messaging actor adds to them, and any thread may read. */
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

  private final AtomicLong[] totals = new AtomicLong[Kind.values().length];

  public Counters() {
    Arrays.setAll(totals, _ -> new AtomicLong());
  }

  public void add(Kind kind, long amount) {
    AtomicLong total = totals[kind.ordinal()];
    total.lazySet(total.get() + amount);
  }

  public long get(Kind kind) {
    return totals[kind.ordinal()].get();
  }

  public boolean hasCarried() {
    return get(Kind.BYTES_SENT) + get(Kind.BYTES_RECEIVED) > 0;
  }
}
