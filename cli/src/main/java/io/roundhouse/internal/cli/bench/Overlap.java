package io.roundhouse.internal.cli.bench;

import io.roundhouse.Communicator;
import io.roundhouse.Request;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** How much of a collective's time is hidden behind arithmetic that never calls the library. */
final class Overlap {
  private static final long CALIBRATION_STEPS = 10_000;

  /** Carried from call to call, so that the JIT cannot drop the arithmetic. */
  private double value = 2;

  private Overlap() {}

  static double percent(Communicator world, Collective collective, Stopwatch watch) {
    ToDoubleFunction<Workload> micros = it -> watch.micros(List.of(new Trial(world, it)))[0];
    Overlap work = new Overlap();
    double alone = micros.applyAsDouble(collective);
    double calibration = micros.applyAsDouble(() -> work.compute(CALIBRATION_STEPS));
    long steps = Math.max(1, Math.round(CALIBRATION_STEPS * alone / calibration));
    double compute = micros.applyAsDouble(() -> work.compute(steps));
    collective.wipe();
    double both =
        micros.applyAsDouble(
            () -> {
              Request<?> request = collective.start();
              work.compute(steps);
              request.join();
            });
    collective.check();
    return 100 * (1 - (both - compute) / alone);
  }

  /** Each step needs the one before, so the time is the same for every compiler. */
  private void compute(long steps) {
    double x = value;
    for (long step = 0; step < steps; step++) {
      x = x * 0.999 + 0.001;
    }
    value = x;
  }
}
