package io.roundhouse.internal.cli.bench;

import io.roundhouse.Communicator;
import io.roundhouse.Roundhouse;
import io.roundhouse.internal.cli.DurationConverter;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExecutionException;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** {@code roundhouse bench}, as each rank runs it. */
@Command(name = "bench", description = "Measure latency, bandwidth, a collective, or overlap.")
public final class BenchCommand implements Callable<Integer> {
  @Parameters(
      paramLabel = "TEST",
      converter = Benchmark.ByName.class,
      completionCandidates = Benchmark.Names.class,
      description = "One of: ${COMPLETION-CANDIDATES}.")
  Benchmark benchmark = Benchmark.Pairwise.LATENCY;

  @Option(
      names = "--sizes",
      paramLabel = "BYTES",
      split = ",",
      defaultValue = "8,1024,65536,4194304",
      description = "Message sizes (default: ${DEFAULT-VALUE}).")
  long[] sizes = {};

  @Option(
      names = "--time",
      paramLabel = "TIME",
      converter = DurationConverter.class,
      description = "About how long to measure each size, after its warm-up (default: 1s).")
  Duration time = Duration.ofSeconds(1);

  @Option(names = "--csv", description = "Print rows of test,bytes,value and nothing else.")
  boolean csv;

  @Override
  public Integer call() {
    List<Integer> checkedSizes = benchmark.sizes(sizes, this::refusal);
    try (Roundhouse job = Roundhouse.start()) {
      Communicator world = job.world();
      if (benchmark.isPairwise() && world.size() < 2) {
        throw refusal(benchmark + " needs two ranks: use -n 2");
      }
      if (world.rank() == 0 && !csv) {
        System.out.printf("%s, ranks: %d, rails: %s%n", benchmark, world.size(), job.rails());
        System.out.printf("%12s %14s%n", "bytes", benchmark.unit());
      }
      Stopwatch stopwatch = new Stopwatch(world, time);
      for (int bytes : checkedSizes) {
        double value = benchmark.measure(world, stopwatch, bytes);
        if (world.rank() == 0) {
          System.out.println(
              csv
                  ? String.format(Locale.ROOT, "%s,%d,%.3f", benchmark, bytes, value)
                  : String.format(Locale.ROOT, "%12d %14.3f", bytes, value));
        }
      }
    } catch (WrongDataException e) {
      throw new ExecutionException(new CommandLine(this), benchmark + ": " + e.getMessage(), e);
    }
    return 0;
  }

  private ParameterException refusal(String message) {
    return new ParameterException(new CommandLine(this), message);
  }
}
