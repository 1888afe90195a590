package io.roundhouse.internal.cli.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Times each size by turns with the next, in short batches, so that a change in the machine's speed
 * meets both alike. Only two sizes have buffers at once.
 */
record CliffSearch(IntFunction<Trial> trials, Duration time) {
  private static final int FEWEST_ROUNDS = 9;
  private static final int WARM_UP_DIVISOR = 4;

  /** Collective. It takes two or more sizes, in ascending order. */
  Cliffs run(List<Integer> sizes) {
    // The JIT must have seen the paths of all sizes before any is timed.
    Stopwatch warming = new Stopwatch(time.dividedBy(WARM_UP_DIVISOR));
    for (int bytes : sizes) {
      var _ = warming.warmUp(trials.apply(bytes));
    }
    List<Cliffs.Step> steps = new ArrayList<>();
    Trial smaller = trials.apply(sizes.getFirst());
    for (int next = 1; next < sizes.size(); next++) {
      Trial larger = trials.apply(sizes.get(next));
      double[] each = race(List.of(smaller, larger));
      steps.add(
          new Cliffs.Step(sizes.get(next - 1), each[0] * 1e6, sizes.get(next), each[1] * 1e6));
      smaller = larger;
    }
    return new Cliffs(steps);
  }

  private double[] race(List<Trial> rivals) {
    List<Timings> series = rivals.stream().map(_ -> new Timings()).toList();
    rivals.forEach(trial -> trial.exchange().wipe());
    long startNanos = System.nanoTime();
    int rounds = 0;
    do {
      for (int i = 0; i < rivals.size(); i++) {
        series.get(i).sample(rivals.get(i));
      }
    } while (++rounds < FEWEST_ROUNDS
        || rivals.getFirst().slowest((System.nanoTime() - startNanos) / 1e9)
            < time.toNanos() / 1e9);
    rivals.forEach(trial -> trial.exchange().check());
    return Timings.medianSeconds(series);
  }
}
