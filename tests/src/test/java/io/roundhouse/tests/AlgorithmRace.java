package io.roundhouse.tests;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.roundhouse.Roundhouse;
import io.roundhouse.internal.cli.bench.NestedJob;
import io.roundhouse.internal.cli.bench.Trial;
import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.schedules.planner.Planner;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * For bench/prediction: times the automatic choice and every forced algorithm in turns, and prints
 * rows of operation/algorithm,bytes,µs. Its arguments are ROUNDS OPERATION:BYTES,BYTES ...
 */
public final class AlgorithmRace {
  private static final double BATCH_SECONDS = 0.025;
  private static final double WARM_UP_SECONDS = 20;

  private AlgorithmRace() {}

  public static void main(String[] arguments) {
    try (Roundhouse job = Roundhouse.start()) {
      for (String row : Arrays.asList(arguments).subList(1, arguments.length)) {
        String[] parts = row.split(":", 2);
        Operation operation = Operation.valueOf(parts[0].toUpperCase(Locale.ROOT));
        int[] sizes = Arrays.stream(parts[1].split(",")).mapToInt(Integer::parseInt).toArray();
        race(job, operation, sizes, Integer.parseInt(arguments[0]));
      }
    }
  }

  private static void race(Roundhouse job, Operation operation, int[] sizes, int rounds) {
    List<String> names = new ArrayList<>(Planner.algorithms(operation));
    names.add("auto");
    List<Roundhouse> jobs =
        names.stream().map(name -> NestedJob.start(job.world(), forcing(operation, name))).toList();
    // In turns, since a path that is new to the JIT slows all jobs for a while.
    for (double spent = 0; spent < WARM_UP_SECONDS; ) {
      for (Roundhouse each : jobs) {
        spent += Trial.collective(each.world(), operation, 48).batchSeconds(200);
        spent += Trial.collective(each.world(), operation, 20 << 10).batchSeconds(2);
      }
    }
    for (int bytes : sizes) {
      double[] seconds =
          medians(
              jobs.stream().map(each -> Trial.collective(each.world(), operation, bytes)).toList(),
              rounds);
      for (int i = 0; i < names.size() && job.world().rank() == 0; i++) {
        System.out.printf(
            Locale.ROOT, "%s/%s,%d,%.1f%n", operation.key(), names.get(i), bytes, seconds[i] * 1e6);
      }
    }
    jobs.forEach(Roundhouse::close);
  }

  private static double[] medians(List<Trial> trials, int rounds) {
    long[] iterations = trials.stream().mapToLong(AlgorithmRace::iterationsForBatch).toArray();
    double[][] samples = new double[trials.size()][rounds];
    List<Integer> order = new ArrayList<>(IntStream.range(0, trials.size()).boxed().toList());
    for (int round = 0; round < rounds; round++) {
      // Each follows every other in some round, and inherits its queues.
      Collections.shuffle(order, new Random(round));
      for (int i : order) {
        samples[i][round] = trials.get(i).batchSeconds(iterations[i]) / iterations[i];
      }
    }
    return Arrays.stream(samples).mapToDouble(Trial::median).toArray();
  }

  /** A few calls say little: they end before the queues are full, and their barrier counts. */
  private static long iterationsForBatch(Trial trial) {
    long count = 1;
    double seconds;
    while ((seconds = trial.batchSeconds(count)) < BATCH_SECONDS) {
      count *= 2;
    }
    return (long) Math.ceil(count * BATCH_SECONDS / seconds);
  }

  private static Config forcing(Operation operation, String algorithm) {
    String setting =
        "roundhouse.collectives.%s.algorithm = %s".formatted(operation.key(), algorithm);
    return ConfigFactory.parseString(setting).withFallback(ConfigFactory.load());
  }
}
