package io.roundhouse.internal.cli.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The times of one thing's iterations, from short batches that are spread over a run. */
final class Timings {
  private static final double BATCH_SECONDS = 1e-3;

  /** In an iteration this long, waking a job and filling the caches do not show. */
  private static final double LONG_SECONDS = 10e-3;

  private final List<Double> seconds = new ArrayList<>();
  private double latest;

  /** Collective. Times one more batch. */
  void sample(Trial trial) {
    if (latest < LONG_SECONDS) {
      double warming = trial.batchSeconds(Math.max(1, iterations() / 2));
      latest = latest == 0 ? warming : latest;
    }
    long iterations = iterations();
    latest = trial.batchSeconds(iterations) / iterations;
    seconds.add(latest);
  }

  boolean isEmpty() {
    return seconds.isEmpty();
  }

  double medianSeconds() {
    return Trial.median(seconds);
  }

  /**
   * The median time of each of several series that took turns. Each batch is first measured against
   * its own round, so that a change in the machine's speed does not reorder them.
   */
  static double[] medianSeconds(List<Timings> rivals) {
    double[] levels = new double[rivals.getFirst().seconds.size()];
    Arrays.setAll(
        levels,
        round ->
            Math.exp(
                rivals.stream()
                    .mapToDouble(it -> Math.log(it.seconds.get(round)))
                    .average()
                    .orElseThrow()));
    double level = Trial.median(levels);
    return rivals.stream().mapToDouble(it -> level * it.medianOver(levels)).toArray();
  }

  private double medianOver(double[] levels) {
    double[] ratios = new double[levels.length];
    Arrays.setAll(ratios, round -> seconds.get(round) / levels[round]);
    return Trial.median(ratios);
  }

  private long iterations() {
    return latest == 0 ? 1 : Math.max(1, Math.round(BATCH_SECONDS / latest));
  }
}
