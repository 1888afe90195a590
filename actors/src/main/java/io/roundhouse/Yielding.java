package io.roundhouse;

import io.roundhouse.internal.transfer.Outcome;
import io.roundhouse.internal.wire.Fault;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Ends a request with a value that is made, on the loop, from what the actors report. */
record Yielding<R, T>(Promise<T> promise, Function<@Nullable R, T> result) implements Outcome<R> {
  @Override
  public void succeed(@Nullable R reported) {
    try {
      promise.succeed(result.apply(reported));
    } catch (RoundhouseException e) {
      promise.fail(e);
    }
  }

  @Override
  public void fail(Fault fault, Object operation) {
    promise.fail(fault, operation);
  }
}
