package io.roundhouse.internal.cli.tune;

import io.roundhouse.Reduction;
import io.roundhouse.internal.cli.bench.Stopwatch;
import io.roundhouse.internal.cli.bench.Trial;
import java.util.function.DoubleSupplier;
import java.util.stream.DoubleStream;

/**
 * Tells when a piece of work is worth timing: the JIT has little left to compile on any rank, and
 * the work has stopped getting quicker.
 */
final class Settling {
  private static final double WINDOW_SECONDS = 0.25;
  private static final int CALM_WINDOWS = 3;
  private static final double BUSY_COMPILER = 0.1;
  private static final double CLEARLY_QUICKER = 0.8;

  private double previous = Double.POSITIVE_INFINITY;
  private int calm;

  /**
   * Collective. Repeats the work until it has settled, and returns false if the time is up first.
   *
   * @param work returns the time of an iteration, which is the same on all ranks
   */
  static boolean await(Budget budget, DoubleSupplier work) {
    Settling settling = new Settling();
    for (double left = budget.secondsLeft(); left > 0; ) {
      double start = left;
      double compiledBefore = Stopwatch.compilerSeconds();
      DoubleStream.Builder times = DoubleStream.builder();
      do {
        times.add(work.getAsDouble());
        left = budget.secondsLeft();
      } while (left > 0 && start - left < WINDOW_SECONDS);
      double compiled =
          budget
              .ranks()
              .allreduce(Stopwatch.compilerSeconds() - compiledBefore, Reduction.MAX)
              .join();
      if (settling.onWindow(Trial.median(times.build().toArray()), compiled / (start - left))) {
        return true;
      }
    }
    return false;
  }

  /**
   * Takes a window's median time and the share of it that the JIT worked. Returns whether that
   * settles it.
   */
  boolean onWindow(double seconds, double compilerShare) {
    calm = compilerShare <= BUSY_COMPILER && seconds >= CLEARLY_QUICKER * previous ? calm + 1 : 0;
    previous = seconds;
    return calm >= CALM_WINDOWS;
  }
}
