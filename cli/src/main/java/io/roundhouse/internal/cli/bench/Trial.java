package io.roundhouse.internal.cli.bench;

import io.roundhouse.Communicator;
import io.roundhouse.Reduction;
import java.util.Arrays;

/** An exchange, and the ranks that time it together. */
record Trial(Communicator world, Exchange exchange) {
  /** A batch starts with a barrier and takes as long as its slowest rank. */
  double batchSeconds(long iterations) {
    world.barrier().join();
    long startNanos = System.nanoTime();
    for (long i = 0; i < iterations; i++) {
      exchange.run();
    }
    return slowest((System.nanoTime() - startNanos) / 1e9);
  }

  double slowest(double seconds) {
    return world.allreduce(seconds, Reduction.MAX).join();
  }

  static double median(double[] values) {
    double[] sorted = Arrays.stream(values).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
