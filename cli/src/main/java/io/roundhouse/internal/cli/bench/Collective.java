package io.roundhouse.internal.cli.bench;

import io.roundhouse.Request;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;

/** A collective on arrays of doubles, out of place, and what it must leave on this rank. */
final class Collective implements Workload {
  private final Supplier<Request<?>> operation;
  private final double[] result;
  private final IntToDoubleFunction expected;

  Collective(Supplier<Request<?>> operation, double[] result, IntToDoubleFunction expected) {
    this.operation = operation;
    this.result = result;
    this.expected = expected;
  }

  Request<?> start() {
    return operation.get();
  }

  @Override
  public void run() {
    start().join();
  }

  @Override
  public void wipe() {
    Arrays.fill(result, 0);
  }

  @Override
  public void check() {
    for (int i = 0; i < result.length; i++) {
      if (result[i] != expected.applyAsDouble(i)) {
        throw new WrongDataException(i, result[i], expected.applyAsDouble(i));
      }
    }
  }
}
