package io.roundhouse.internal.cli.bench;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.roundhouse.Roundhouse;
import io.roundhouse.internal.cli.DurationConverter;
import io.roundhouse.internal.config.SettingsException;
import io.roundhouse.internal.config.SettingsReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExecutionException;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** {@code roundhouse bench}, as each rank runs it. */
@Command(
    name = "bench",
    description = "Measure latency, bandwidth, rate, a collective, overlap, or the protocols.")
public final class BenchCommand implements Callable<Integer> {
  private static final String PREFIX = "roundhouse.";

  @Parameters(
      paramLabel = "TEST",
      converter = Measurement.ByName.class,
      completionCandidates = Measurement.Names.class,
      description = "One of: ${COMPLETION-CANDIDATES}.")
  Measurement test = Benchmark.Pairwise.LATENCY;

  @Option(
      names = "--sizes",
      paramLabel = "BYTES",
      split = ",",
      description =
          "Message sizes (default: 8,1024,65536,4194304; for protocols, 64 KiB to 64 MiB).")
  long[] sizes = {};

  @Option(
      names = "--time",
      paramLabel = "TIME",
      converter = DurationConverter.class,
      description =
          "About how long to measure each size, after its warm-up (default: 1s; for protocols, 3s;"
              + " with --cliffs, 300ms).")
  Optional<Duration> time = Optional.empty();

  @Option(names = "--csv", description = "Print rows of test,bytes,value and nothing else.")
  boolean csv;

  @Option(
      names = "--report",
      paramLabel = "WHAT",
      converter = Report.ByName.class,
      description =
          "median (the default); p99, the value at the 99th percentile of single iterations' times;"
              + " or allocated, the heap bytes of one operation.")
  Report report = Report.MEDIAN;

  @Option(
      names = "--cliffs",
      description =
          "Time each size by turns with the next larger one. The default sizes are the powers of"
              + " two up to 64 MiB, and those around each threshold.")
  boolean cliffs;

  @Option(
      names = "--buffers",
      paramLabel = "KIND",
      converter = Subject.ByName.class,
      description =
          "heap (the default) or allocated, for latency, bandwidth, bibandwidth and rate.")
  Subject.Buffers buffers = Subject.Buffers.HEAP;

  @Option(
      names = "--against",
      paramLabel = "KEY=VALUE",
      split = ",(?=[^,=]+=)",
      splitSynopsisLabel = ",",
      description = "Measure by turns with a second job in which these settings differ.")
  Map<String, String> against = new LinkedHashMap<>();

  @Option(
      names = "--plot",
      paramLabel = "PNG",
      description =
          "Where protocols writes its chart (default: protocols.png, or none with --csv).")
  Optional<Path> plot = Optional.empty();

  @Override
  public Integer call() throws IOException {
    if (report != Report.MEDIAN && !(test instanceof Benchmark.Repeated)) {
      throw refusal("--report " + report + " is for messages and collectives, not " + test);
    }
    if (cliffs && !(test instanceof Benchmark.Repeated)) {
      throw refusal("--cliffs is for messages and collectives, not " + test);
    }
    try {
      switch (test) {
        case Benchmark.Repeated repeated when cliffs -> runCliffs(repeated);
        case Benchmark benchmark -> run(benchmark);
        case Measurement.Protocols _ -> runProtocols();
      }
    } catch (WrongDataException | UnavailableException e) {
      throw new ExecutionException(new CommandLine(this), test + ": " + e.getMessage(), e);
    }
    return 0;
  }

  private void runProtocols() throws IOException {
    if (buffers != Subject.Buffers.HEAP || !against.isEmpty()) {
      throw refusal(
          "protocols chooses its own buffers and rivals: leave out --buffers and --against");
    }
    new ProtocolBench(csv, this::refusal)
        .run(
            sizes,
            time.orElse(Duration.ofSeconds(3)),
            csv ? plot : plot.or(() -> Optional.of(Path.of("protocols.png"))));
  }

  private void run(Benchmark benchmark) {
    long[] asked = sizes.length > 0 ? sizes : new long[] {8, 1024, 65536, 4194304};
    List<Integer> checkedSizes = benchmark.sizes(asked, this::refusal);
    if (plot.isPresent()) {
      throw refusal("--plot is for protocols, not " + benchmark);
    }
    if (buffers != Subject.Buffers.HEAP && !benchmark.isPairwise()) {
      throw refusal("--buffers is for latency, bandwidth, bibandwidth and rate, not " + benchmark);
    }
    Config rivalSettings = rivalSettings();
    try (Roundhouse job = Roundhouse.start()) {
      requireEnoughRanks(benchmark, job);
      if (against.isEmpty()) {
        measure(benchmark, List.of(job), checkedSizes);
      } else {
        try (Roundhouse rival = NestedJob.start(job.world(), rivalSettings)) {
          measure(benchmark, List.of(job, rival), checkedSizes);
        }
      }
    }
  }

  private void runCliffs(Benchmark.Repeated benchmark) {
    if (report != Report.MEDIAN
        || buffers != Subject.Buffers.HEAP
        || !against.isEmpty()
        || plot.isPresent()) {
      throw refusal("--cliffs goes with none of --report, --buffers, --against and --plot");
    }
    List<Integer> asked =
        benchmark.sizes(sizes, this::refusal).stream().sorted().distinct().toList();
    if (asked.size() == 1) {
      throw refusal("--cliffs compares sizes, and " + benchmark + " has only " + asked.getFirst());
    }
    try (Roundhouse job = Roundhouse.start()) {
      requireEnoughRanks(benchmark, job);
      new CliffBench(benchmark, csv).run(job, asked, time.orElse(Duration.ofMillis(300)));
    }
  }

  private void requireEnoughRanks(Benchmark benchmark, Roundhouse job) {
    if (benchmark.isPairwise() && job.world().size() < 2) {
      throw refusal(benchmark + " needs two ranks: use -n 2");
    }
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

  private void measure(Benchmark benchmark, List<Roundhouse> jobs, List<Integer> checkedSizes) {
    Roundhouse job = jobs.getFirst();
    boolean speaks = job.world().rank() == 0;
    if (speaks && !csv) {
      System.out.printf("%s, ranks: %d, rails: %s%n", benchmark, job.world().size(), job.rails());
      System.out.printf("%12s %14s", "bytes", report.unit(benchmark));
      System.out.println(against.isEmpty() ? "" : " %14s %8s".formatted("against", "ratio"));
    }
    Stopwatch stopwatch = new Stopwatch(time.orElse(Duration.ofSeconds(1)));
    for (int bytes : checkedSizes) {
      List<Subject> subjects = jobs.stream().map(each -> new Subject(each, buffers)).toList();
      double[] values =
          benchmark instanceof Benchmark.Repeated repeated
              ? report.measure(repeated, subjects, stopwatch, bytes)
              : benchmark.measure(subjects, stopwatch, bytes);
      subjects.forEach(Subject::close);
      if (speaks) {
        print(bytes, values);
      }
    }
  }

  private void print(int bytes, double[] values) {
    if (csv) {
      System.out.printf(Locale.ROOT, "%s,%d,%.3f%n", test, bytes, values[0]);
      if (values.length > 1) {
        System.out.printf(Locale.ROOT, "%s-against,%d,%.3f%n", test, bytes, values[1]);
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
