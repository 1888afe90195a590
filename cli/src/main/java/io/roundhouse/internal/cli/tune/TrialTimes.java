package io.roundhouse.internal.cli.tune;

import io.roundhouse.internal.cli.bench.Trial;
import java.util.ArrayList;
import java.util.List;

/** The times of a trial's iterations, a batch at a time. All ranks see the same times. */
final class TrialTimes {
  static final int ENOUGH = 3;

  /** A cold first iteration says little of the next, so a batch grows by at most this factor. */
  private static final int GROWTH = 8;

  private final Trial trial;
  private final double batchSeconds;
  private final List<Double> samples = new ArrayList<>();
  private double latest;
  private long iterations = 1;

  /** Collective. Runs the trial once, and checks its data. */
  TrialTimes(Trial trial, double batchSeconds) {
    this.trial = trial;
    this.batchSeconds = batchSeconds;
    run(1);
    trial.exchange().check();
  }

  /** About what one sample costs, given an iteration's time. */
  static double sampleSeconds(double iteration, double batchSeconds) {
    return iteration > batchSeconds ? iteration : 1.5 * batchSeconds + iteration;
  }

  double sampleSeconds() {
    return sampleSeconds(seconds(), batchSeconds);
  }

  /**
   * Collective. Short iterations get a run-up, which fills the caches and the network's queues.
   * Returns the time of one.
   */
  double sample() {
    if (latest <= batchSeconds) {
      run(Math.ceilDiv(iterations, 2));
    }
    run(iterations);
    samples.add(latest);
    return latest;
  }

  int count() {
    return samples.size();
  }

  /** The median, which a retransmission's timeout does not move. */
  double seconds() {
    return samples.isEmpty() ? latest : Trial.median(samples);
  }

  private void run(long count) {
    latest = trial.batchSeconds(count) / count;
    iterations = Math.clamp(Math.round(batchSeconds / latest), 1, GROWTH * count);
  }
}
