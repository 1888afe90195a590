package io.roundhouse;

import io.roundhouse.internal.collective.Run;
import io.roundhouse.internal.transfer.Call;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;

/**
 * Collectives that match in the order in which they start. A call's number has its series above 40
 * bits of count, which may wrap: no call stays pending that long.
 */
final class Series {
  static final long MOST = (1L << (Long.SIZE - 1 - Call.COUNT_BITS)) - 1;

  private final Members members;
  private final long prefix;
  private final AtomicLong started;

  Series(Members members, long series, long firstCount) {
    this.members = members;
    prefix = series << Call.COUNT_BITS;
    started = new AtomicLong(firstCount);
  }

  Request<Void> start(Run.Plan plan) {
    Promise<Void> done = new Promise<>(members.job().loop());
    submit(new Run(members.group(), next(), plan, done), done);
    return done;
  }

  /** Yields a value once the plan has finished, computed from the call's number. */
  <T> Request<T> start(Run.Plan plan, LongFunction<T> result) {
    Promise<T> done = new Promise<>(members.job().loop());
    long call = next();
    submit(
        new Run(members.group(), call, plan, new Yielding<>(done, _ -> result.apply(call))), done);
    return done;
  }

  private void submit(Run run, Promise<?> promise) {
    promise.recordIfWanted(run.group(), run);
    members.job().start(run);
  }

  private long next() {
    members.requireOpen();
    return prefix | (started.getAndIncrement() & Call.COUNT_MASK);
  }
}
