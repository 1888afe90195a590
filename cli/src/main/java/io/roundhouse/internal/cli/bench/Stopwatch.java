package io.roundhouse.internal.cli.bench;

import io.roundhouse.Communicator;
import io.roundhouse.Reduction;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Times an exchange in batches of iterations. A batch starts with a barrier and takes as long as
 * its slowest rank, so all ranks see the same times and make the same choices.
 */
final class Stopwatch {
  private static final int BATCHES = 9;
  private static final int LONGEST_WARM_UP_PERIODS = 10;

  /** The JIT counts as busy when it compiled for more than this share of a batch. */
  private static final double BUSY_COMPILER = 0.05;

  private final @Nullable CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
  private final Communicator world;
  private final double periodSeconds;

  Stopwatch(Communicator world, Duration period) {
    this.world = world;
    periodSeconds = period.toNanos() / 1e9;
  }

  /** The microseconds of one iteration in the median batch. The data is checked afterwards. */
  double micros(Exchange exchange) {
    long iterations = warmUp(exchange);
    exchange.wipe();
    double[] seconds = new double[BATCHES];
    Arrays.setAll(seconds, _ -> batchSeconds(exchange, iterations));
    exchange.check();
    Arrays.sort(seconds);
    return seconds[BATCHES / 2] / iterations * 1e6;
  }

  /** Runs until every rank's JIT has been quiet for a period, and returns the size of a batch. */
  private long warmUp(Exchange exchange) {
    long iterations = 1;
    double total = 0;
    double quiet = 0;
    while (quiet < periodSeconds && total < LONGEST_WARM_UP_PERIODS * periodSeconds) {
      double compiledBefore = compilerSeconds();
      double seconds = batchSeconds(exchange, iterations);
      double compiled = slowest(compilerSeconds() - compiledBefore);
      total += seconds;
      quiet = compiled > BUSY_COMPILER * seconds ? 0 : quiet + seconds;
      double growth = Math.min(2, periodSeconds / BATCHES / seconds);
      iterations = Math.max(1, Math.round(iterations * growth));
    }
    return iterations;
  }

  private double batchSeconds(Exchange exchange, long iterations) {
    world.barrier().join();
    long startNanos = System.nanoTime();
    for (long i = 0; i < iterations; i++) {
      exchange.run();
    }
    return slowest((System.nanoTime() - startNanos) / 1e9);
  }

  private double slowest(double seconds) {
    return world.allreduce(seconds, Reduction.MAX).join();
  }

  private double compilerSeconds() {
    return compiler == null ? 0 : compiler.getTotalCompilationTime() / 1e3;
  }
}
