package io.roundhouse.internal.cli.bench;

import java.io.PrintStream;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** How each size's time compares with that of the next larger size. */
record Cliffs(List<Step> steps) {
  private static final double STEEPEST = 1.3;

  /** The microseconds of an iteration at two neighbouring sizes, which took turns. */
  record Step(int bytes, double micros, int nextBytes, double nextMicros) {
    double ratio() {
      return micros / nextMicros;
    }

    private String describe() {
      return String.format(
          Locale.ROOT, "%d bytes take %.2f times as long as %d", bytes, ratio(), nextBytes);
    }
  }

  void printRows(Benchmark test, PrintStream out) {
    for (Step step : steps) {
      out.printf(Locale.ROOT, "%s-over-next,%d,%.3f%n", test, step.bytes(), step.ratio());
    }
  }

  void printText(Benchmark.Repeated test, PrintStream out) {
    out.printf(
        "%12s %14s %12s %14s %10s%n", "bytes", test.unit(), "next", test.unit(), "time/next");
    for (Step step : steps) {
      out.printf(
          Locale.ROOT,
          "%12d %14.3f %12d %14.3f %10.2f%n",
          step.bytes(),
          test.value(step.micros(), step.bytes()),
          step.nextBytes(),
          test.value(step.nextMicros(), step.nextBytes()),
          step.ratio());
    }
    steps.stream()
        .filter(step -> step.ratio() > STEEPEST)
        .forEach(step -> out.println("cliff: " + step.describe()));
    out.println(
        "worst: " + Collections.max(steps, Comparator.comparingDouble(Step::ratio)).describe());
  }
}
