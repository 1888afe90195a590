package io.roundhouse;

import io.roundhouse.internal.collective.Run;
import io.roundhouse.internal.transfer.Call;
import io.roundhouse.internal.transfer.Outcome;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;
import java.util.function.Supplier;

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

    submit(next(), plan, done, done);
    return done;
  }

  /** Yields a value once the plan has finished. */
  <T> Request<T> start(Run.Plan plan, Supplier<T> result) {
    Promise<T> done = new Promise<>(members.job().loop());
    Outcome<Void> outcome = new Yielding<>(done, _ -> result.get());

    submit(next(), plan, outcome, done);
    return done;
  }

  /** Yields a communicator of this color, which is made from its context. */
  <T> Request<T> derive(Run.Plan plan, int color, LongFunction<T> result) {
    Promise<T> done = new Promise<>(members.job().loop());

    long call = next();
    long context = members.expect(call, color, done);
    submit(call, plan, new Yielding<>(done, _ -> result.apply(context)), done);
    return done;
  }

  private void submit(long call, Run.Plan plan, Outcome<Void> outcome, Promise<?> promise) {
    try {
      Run run = new Run(members.group(), call, plan, outcome);
      promise.recordIfWanted(run.group(), run);
      members.job().start(run);
    } catch (Error e) {
      members.job().fail(e);
    }
  }

  private long next() {
    members.requireOpen();
    return prefix | (started.getAndIncrement() & Call.COUNT_MASK);
  }
}
