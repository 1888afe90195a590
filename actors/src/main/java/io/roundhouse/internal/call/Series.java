package io.roundhouse.internal.call;

import io.roundhouse.internal.operation.Calls;
import io.roundhouse.internal.operation.Plan;
import io.roundhouse.internal.operation.Run;
import io.roundhouse.internal.request.Promise;

/**
 * The runs of one plan, which match in the order in which they start, whatever other collectives
 * come between them. One thread at a time may call it.
 */
public final class Series {
  static final long MOST = (1L << (Long.SIZE - 1 - Calls.COUNT_BITS)) - 1;

  private final Members members;
  private final long prefix;
  private long started;

  Series(Members members, long series) {
    this.members = members;
    prefix = series << Calls.COUNT_BITS;
    started = members.job.firstSequence();
  }

  public Promise<Void> start(Plan plan) {
    Run<Void> run = new Run<>(members.context, plan);
    run.tag = prefix | (started & Calls.COUNT_MASK);
    Promise<Void> request = members.start(run);
    started++;
    return request;
  }
}
