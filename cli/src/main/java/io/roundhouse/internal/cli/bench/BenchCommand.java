package io.roundhouse.internal.cli.bench;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.roundhouse.Roundhouse;
import io.roundhouse.internal.cli.DurationConverter;
import io.roundhouse.internal.config.SettingsException;
import io.roundhouse.internal.config.SettingsReader;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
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
  private static final String PREFIX = "roundhouse.";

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

  @Option(
      names = "--buffers",
      paramLabel = "KIND",
      converter = Subject.ByName.class,
      description = "heap (the default) or allocated, for latency, bandwidth and bibandwidth.")
  Subject.Buffers buffers = Subject.Buffers.HEAP;

  @Option(
      names = "--against",
      paramLabel = "KEY=VALUE",
      split = ",(?=[^,=]+=)",
      splitSynopsisLabel = ",",
      description = "Measure by turns with a second job in which these settings differ.")
  Map<String, String> against = new LinkedHashMap<>();

  @Override
  public Integer call() {
    List<Integer> checkedSizes = benchmark.sizes(sizes, this::refusal);
    if (buffers != Subject.Buffers.HEAP && !benchmark.isPairwise()) {
      throw refusal("--buffers is for latency, bandwidth and bibandwidth, not " + benchmark);
    }
    Config rivalSettings = rivalSettings();
    try (Roundhouse job = Roundhouse.start()) {
      if (benchmark.isPairwise() && job.world().size() < 2) {
        throw refusal(benchmark + " needs two ranks: use -n 2");
      }
      if (against.isEmpty()) {
        measure(List.of(job), checkedSizes);
      } else {
        try (Roundhouse rival = NestedJob.start(job.world(), rivalSettings)) {
          measure(List.of(job, rival), checkedSizes);
        }
      }
    } catch (WrongDataException | UnavailableException e) {
      throw new ExecutionException(new CommandLine(this), benchmark + ": " + e.getMessage(), e);
    }
    return 0;
  }

  private Config rivalSettings() {
    Properties changes = new Properties();
    against.forEach(
        (key, value) -> changes.put(key.startsWith(PREFIX) ? key : PREFIX + key, value));
    try {
      Config config = ConfigFactory.parseProperties(changes).withFallback(ConfigFactory.load());
      var _ = SettingsReader.read(config);
      return config;
    } catch (SettingsException e) {
      throw refusal((against.isEmpty() ? "" : "--against: ") + e.getMessage());
    }
  }

  private void measure(List<Roundhouse> jobs, List<Integer> checkedSizes) {
    Roundhouse job = jobs.getFirst();
    boolean speaks = job.world().rank() == 0;
    if (speaks && !csv) {
      System.out.printf("%s, ranks: %d, rails: %s%n", benchmark, job.world().size(), job.rails());
      System.out.printf("%12s %14s", "bytes", benchmark.unit());
      System.out.println(against.isEmpty() ? "" : " %14s %8s".formatted("against", "ratio"));
    }
    Stopwatch stopwatch = new Stopwatch(time);
    for (int bytes : checkedSizes) {
      List<Subject> subjects = jobs.stream().map(each -> new Subject(each, buffers)).toList();
      double[] values = benchmark.measure(subjects, stopwatch, bytes);
      subjects.forEach(Subject::close);
      if (speaks) {
        print(bytes, values);
      }
    }
  }

  private void print(int bytes, double[] values) {
    if (csv) {
      System.out.printf(Locale.ROOT, "%s,%d,%.3f%n", benchmark, bytes, values[0]);
      if (values.length > 1) {
        System.out.printf(Locale.ROOT, "%s-against,%d,%.3f%n", benchmark, bytes, values[1]);
      }
    } else if (values.length > 1) {
      System.out.printf(
          Locale.ROOT,
          "%12d %14.3f %14.3f %8.3f%n",
          bytes,
          values[0],
          values[1],
          values[0] / values[1]);
    } else {
      System.out.printf(Locale.ROOT, "%12d %14.3f%n", bytes, values[0]);
    }
  }

  private ParameterException refusal(String message) {
    return new ParameterException(new CommandLine(this), message);
  }
}
