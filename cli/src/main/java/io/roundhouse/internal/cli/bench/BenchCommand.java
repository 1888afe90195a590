package io.roundhouse.internal.cli.bench;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.roundhouse.Roundhouse;
import io.roundhouse.internal.cli.options.DurationConverter;
import io.roundhouse.internal.cli.options.OutputFiles;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.config.SettingsException;
import io.roundhouse.internal.config.SettingsReader;
import io.roundhouse.internal.schedules.Operation;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExecutionException;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code roundhouse bench}: the launcher checks the options, and each rank calls it. */
@Command(
    name = "bench",
    description = "Measure latency, bandwidth, rate, a collective, overlap, or the protocols.")
public final class BenchCommand implements Callable<Integer> {
  private static final String PREFIX = "roundhouse.";
  private static final int LARGEST_SIZE = 1 << 30;

  @Spec CommandSpec spec = CommandSpec.create();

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
          "About how long to measure each size, after its warm-up (default: 1s; for protocols, 3s).")
  Optional<Duration> time = Optional.empty();

  @Option(names = "--csv", description = "Print rows of test,bytes,value and nothing else.")
  boolean csv;

  @Option(
      names = "--report",
      paramLabel = "WHAT",
      description =
          "median (the default); p99, the value at the 99th percentile of single iterations' times;"
              + " or allocated, the heap bytes of one operation.")
  Report report = Report.MEDIAN;

  @Option(
      names = "--buffers",
      paramLabel = "KIND",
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

  /** Refuses what the options alone show to be wrong. */
  public void check() {
    if (report != Report.MEDIAN && !(test instanceof Benchmark.Repeated)) {
      throw refusal("--report " + report + " is for messages and collectives, not " + test);
    }
    switch (test) {
      case Benchmark benchmark -> checkBenchmark(benchmark);
      case Measurement.Protocols _ -> checkProtocols();
    }
  }

  private void checkBenchmark(Benchmark benchmark) {
    requireSizes(0, LARGEST_SIZE);
    for (int bytes : sizesOf(benchmark)) {
      if (!benchmark.isPairwise() && bytes % Double.BYTES != 0) {
        throw refusal(test + " moves doubles: --sizes must be multiples of 8, not " + bytes);
      }
    }
    if (plot.isPresent()) {
      throw refusal("--plot is for protocols, not " + test);
    }
    if (buffers != Subject.Buffers.HEAP && !benchmark.isPairwise()) {
      throw refusal("--buffers is for latency, bandwidth, bibandwidth and rate, not " + test);
    }
  }

  private void checkProtocols() {
    requireSizes(1, ProtocolBench.LARGEST_SIZE);
    if (buffers != Subject.Buffers.HEAP || !against.isEmpty()) {
      throw refusal(
          "protocols chooses its own buffers and what to compare: leave out --buffers and --against");
    }
    if (plot.isPresent() && !plot.get().toString().toLowerCase(Locale.ROOT).endsWith(".png")) {
      throw refusal("--plot writes a PNG, so its name must end in .png: " + plot.get());
    }
  }

  private void requireSizes(int least, int most) {
    for (long bytes : sizes) {
      if (bytes < least || bytes > most) {
        throw refusal(
            "--sizes must be from %s to %s bytes for %s, not %s"
                .formatted(least, most, test, bytes));
      }
    }
  }

  @Override
  public Integer call() throws IOException {
    try {
      switch (test) {
        case Benchmark benchmark -> runSizes(benchmark);
        case Measurement.Protocols _ -> runProtocols();
      }
    } catch (WrongDataException | UnavailableException e) {
      throw new ExecutionException(spec.commandLine(), test + ": " + e.getMessage(), e);
    }
    return 0;
  }

  private void runSizes(Benchmark benchmark) {
    Stopwatch watch = new Stopwatch(time.orElse(Duration.ofSeconds(1)));
    SizeBench bench = new SizeBench(benchmark, report, buffers, csv);
    Optional<Config> rivalSettings =
        against.isEmpty() ? Optional.empty() : Optional.of(rivalSettings());
    try (Roundhouse job = Roundhouse.start()) {
      requireEnoughRanks(benchmark, job);
      if (rivalSettings.isEmpty()) {
        bench.run(List.of(job), sizesOf(benchmark), watch);
      } else {
        try (Roundhouse rival = NestedJob.start(job.world(), rivalSettings.get())) {
          bench.run(List.of(job, rival), sizesOf(benchmark), watch);
        }
      }
    }
  }

  private void runProtocols() throws IOException {
    Optional<Path> chart = csv ? plot : plot.or(() -> Optional.of(Path.of("protocols.png")));
    try (Roundhouse job = Roundhouse.start()) {
      if (job.world().size() != 2) {
        throw refusal("protocols needs exactly two ranks: use -n 2");
      }
      if (job.rails().getFirst().transport().equals(Settings.IN_PROCESS)) {
        throw refusal(
            "protocols compares ways to stage a message, but ranks of one JVM stage none: on Linux, add -Droundhouse.transports=shm");
      }
      if (job.world().rank() == 0 && chart.isPresent() && !OutputFiles.canWrite(chart.get())) {
        throw refusal(
            "cannot write the chart to %s: choose another with --plot"
                .formatted(chart.get().toAbsolutePath()));
      }
      new ProtocolBench(csv, chart)
          .run(
              job,
              askedSizes().stream().sorted().distinct().toList(),
              time.orElse(Duration.ofSeconds(3)));
    }
  }

  /** Empty if none were asked for: each way to measure has its own default. */
  private List<Integer> askedSizes() {
    return Arrays.stream(sizes).mapToObj(Math::toIntExact).toList();
  }

  private List<Integer> sizesOf(Benchmark benchmark) {
    return benchmark.equals(new Benchmark.Timed(Operation.BARRIER)) ? List.of(0) : askedSizes();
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
      throw refusal("--against: " + e.getMessage());
    }
  }

  private ParameterException refusal(String message) {
    return new ParameterException(spec.commandLine(), message);
  }
}
