package io.roundhouse.internal.cli.bench;

import java.time.Duration;
import java.util.List;
import org.HdrHistogram.Histogram;

/** An exchange whose iterations are timed one by one. */
final class Tail implements Workload {
  private static final long LONGEST_NANOS = Duration.ofDays(1).toNanos();
  private static final int DIGITS = 3;

  private final Histogram nanos = new Histogram(LONGEST_NANOS, DIGITS);
  private final Trial timed;

  private Tail(Trial timed) {
    this.timed = timed;
  }

  /** Collective. For each trial, the largest of the ranks' 99th percentiles after the warm-up. */
  static double[] p99Micros(List<Trial> trials, Stopwatch watch) {
    List<Tail> tails = trials.stream().map(Tail::new).toList();
    var _ = watch.micros(tails.stream().map(it -> new Trial(it.timed.world(), it)).toList());
    return tails.stream()
        .mapToDouble(it -> it.timed.slowest(it.nanos.getValueAtPercentile(99) / 1e3))
        .toArray();
  }

  @Override
  public void run() {
    long startNanos = System.nanoTime();
    timed.exchange().run();
    nanos.recordValue(System.nanoTime() - startNanos);
  }

  @Override
  public void wipe() {
    nanos.reset();
    timed.exchange().wipe();
  }

  @Override
  public void check() {
    timed.exchange().check();
  }
}
