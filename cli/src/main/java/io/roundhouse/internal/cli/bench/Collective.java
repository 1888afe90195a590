package io.roundhouse.internal.cli.bench;

import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.Reduction;
import io.roundhouse.Request;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;

/** A collective on arrays of doubles, out of place, and what it must leave on this rank. */
final class Collective implements Exchange {
  private final Supplier<Request<?>> operation;
  private final double[] result;
  private final IntToDoubleFunction expected;

  private Collective(
      Supplier<Request<?>> operation, double[] result, IntToDoubleFunction expected) {
    this.operation = operation;
    this.result = result;
    this.expected = expected;
  }

  static Collective allreduce(Communicator world, int count) {
    double[] sums = new double[count];
    Buffer send = contribution(world.rank(), count);
    Buffer receive = Buffer.of(sums);
    double ranks = world.size();
    return new Collective(
        () -> world.allreduce(send, receive, Reduction.SUM),
        sums,
        i -> ranks * pattern(0, i) + ranks * (ranks - 1) / 2);
  }

  static Collective broadcast(Communicator world, int count) {
    double[] copy = new double[world.rank() == 0 ? 0 : count];
    Buffer data = world.rank() == 0 ? contribution(0, count) : Buffer.of(copy);
    return new Collective(() -> world.broadcast(data, 0), copy, i -> pattern(0, i));
  }

  static Collective barrier(Communicator world) {
    return new Collective(world::barrier, new double[0], _ -> 0);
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

  private static Buffer contribution(int rank, int count) {
    double[] values = new double[count];
    Arrays.setAll(values, i -> pattern(rank, i));
    return Buffer.of(values);
  }

  /** Whole numbers, so that a sum is exact in any order. */
  private static double pattern(int rank, int index) {
    return 1.0 + rank + index;
  }
}
