package io.roundhouse.internal.cli.bench;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Times trials in batches of iterations. All ranks see the same times, and so choose alike. */
public final class Stopwatch {
  private static final int BATCHES = 9;

  /** Short batches, so that a change in the machine's speed meets all rivals alike. */
  private static final int BATCHES_OF_RIVALS = 99;

  private static final int LONGEST_WARM_UP_PERIODS = 10;

  /** The JIT counts as busy when it compiled for more than this share of a batch. */
  private static final double BUSY_COMPILER = 0.05;

  private static final @Nullable CompilationMXBean COMPILER =
      ManagementFactory.getCompilationMXBean();
  private final double periodSeconds;

  Stopwatch(Duration period) {
    periodSeconds = period.toNanos() / 1e9;
  }

  /**
   * For each trial, the microseconds of one iteration in its median batch. The trials take turns,
   * and their data is checked afterwards.
   */
  double[] micros(List<Trial> trials) {
    double[] warm = trials.stream().mapToDouble(this::warmUp).toArray();
    double fitting = periodSeconds / Arrays.stream(warm).max().orElseThrow();
    int batches =
        trials.size() == 1 ? BATCHES : Math.clamp((long) fitting, BATCHES, BATCHES_OF_RIVALS);
    trials.forEach(trial -> trial.exchange().wipe());
    double[][] micros = new double[trials.size()][batches];
    for (int batch = 0; batch < batches; batch++) {
      for (int i = 0; i < trials.size(); i++) {
        long iterations = Math.max(1, Math.round(periodSeconds / batches / warm[i]));
        micros[i][batch] = trials.get(i).batchSeconds(iterations) / iterations * 1e6;
      }
    }
    trials.forEach(trial -> trial.exchange().check());
    return Arrays.stream(micros).mapToDouble(Trial::median).toArray();
  }

  /** The heap bytes of one iteration in the median batch, on the rank that allocates most. */
  double allocatedBytes(Trial trial) {
    long iterations = Math.max(1, Math.round(periodSeconds / BATCHES / warmUp(trial)));
    trial.exchange().wipe();
    double[] bytes = new double[BATCHES];
    Arrays.setAll(bytes, _ -> trial.batchAllocatedBytes(iterations) / iterations);
    trial.exchange().check();
    return Trial.median(bytes);
  }

  /** Runs until every rank's JIT has been quiet for a period. Returns an iteration's seconds. */
  double warmUp(Trial trial) {
    long iterations = 1;
    double total = 0;
    double quiet = 0;
    double each;
    do {
      double compiledBefore = compilerSeconds();
      double seconds = trial.batchSeconds(iterations);
      double compiled = trial.slowest(compilerSeconds() - compiledBefore);
      each = seconds / iterations;
      total += seconds;
      quiet = compiled > BUSY_COMPILER * seconds ? 0 : quiet + seconds;
      double growth = Math.min(2, periodSeconds / BATCHES / seconds);
      iterations = Math.max(1, Math.round(iterations * growth));
    } while (quiet < periodSeconds && total < LONGEST_WARM_UP_PERIODS * periodSeconds);
    return each;
  }

  /** How long this JVM has spent compiling. */
  public static double compilerSeconds() {
    return COMPILER == null ? 0 : COMPILER.getTotalCompilationTime() / 1e3;
  }
}
