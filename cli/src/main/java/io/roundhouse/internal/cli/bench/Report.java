package io.roundhouse.internal.cli.bench;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** What is said about a benchmark's iterations. */
enum Report {
  MEDIAN,
  P99,
  ALLOCATED;

  /** Collective: every rank calls it, and gets the same value for each subject. */
  double[] measure(Benchmark.Repeated test, List<Subject> subjects, Stopwatch watch, int bytes) {
    List<Trial> trials = subjects.stream().map(subject -> test.trial(subject, bytes)).toList();
    return switch (this) {
      case MEDIAN -> Arrays.stream(watch.micros(trials)).map(it -> test.value(it, bytes)).toArray();
      case P99 ->
          Arrays.stream(Tail.p99Micros(trials, watch)).map(it -> test.value(it, bytes)).toArray();
      case ALLOCATED ->
          trials.stream()
              .mapToDouble(trial -> watch.allocatedBytes(trial) / test.operations())
              .toArray();
    };
  }

  String unit(Benchmark test) {
    return switch (this) {
      case MEDIAN -> test.unit();
      case P99 -> "p99 " + test.unit();
      case ALLOCATED -> "heap bytes";
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
