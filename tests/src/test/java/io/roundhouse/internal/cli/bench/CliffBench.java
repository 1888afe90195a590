package io.roundhouse.internal.cli.bench;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.roundhouse.Roundhouse;
import io.roundhouse.internal.cli.options.DurationConverter;
import io.roundhouse.internal.config.SettingsReader;
import io.roundhouse.internal.job.Job;
import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.schedules.Placement;
import java.time.Duration;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** One rank of bench/cliffs. It is in this package because it runs the tests of the benchmark. */
public final class CliffBench {
  @Parameters(paramLabel = "TEST", converter = Measurement.ByName.class)
  Measurement test = Benchmark.Pairwise.LATENCY;

  /** With none, it takes those of {@link Thresholds}. */
  @Option(names = "--sizes", split = ",")
  SortedSet<Integer> sizes = new TreeSet<>();

  @Option(names = "--time", converter = DurationConverter.class)
  Duration time = Duration.ofMillis(300);

  @Option(names = "--csv")
  boolean csv;

  private CliffBench() {}

  public static void main(String[] arguments) {
    CliffBench bench = new CliffBench();
    try {
      bench.run(CommandLine.populateCommand(bench, arguments).checked());
    } catch (ParameterException e) {
      System.err.println("cliffs: " + e.getMessage());
      System.exit(2);
    }
  }

  private Benchmark.Repeated checked() {
    if (!(test instanceof Benchmark.Repeated repeated)
        || test.equals(new Benchmark.Timed(Operation.BARRIER))) {
      throw refusal("it compares the sizes of a message or a collective, and cannot run " + test);
    }
    if (sizes.size() == 1) {
      throw refusal("it compares sizes, so --sizes needs two or more");
    }
    for (int bytes : sizes) {
      if (bytes < 0 || (!repeated.isPairwise() && bytes % Double.BYTES != 0)) {
        throw refusal("--sizes must be 0 or more, and multiples of 8 for a collective: " + bytes);
      }
    }
    return repeated;
  }

  private void run(Benchmark.Repeated repeated) {
    try (Roundhouse job = Roundhouse.start()) {
      if (repeated.isPairwise() && job.world().size() < 2) {
        throw refusal(test + " needs two ranks: use -n 2");
      }
      Subject subject = new Subject(job, Subject.Buffers.HEAP);
      Cliffs cliffs =
          new CliffSearch(bytes -> repeated.trial(subject, bytes), time)
              .run(sizes.isEmpty() ? usualSizes(repeated, job) : List.copyOf(sizes));
      if (job.world().rank() != 0) {
        return;
      }
      if (csv) {
        cliffs.printRows(repeated, System.out);
      } else {
        System.out.println(test.title(job));
        cliffs.printText(repeated, System.out);
      }
    }
  }

  private static List<Integer> usualSizes(Benchmark test, Roundhouse job) {
    Config config = ConfigFactory.load();
    Placement placement = Job.placementOf(NestedJob.rosterOfRankZero(job.world(), config));
    return new Thresholds(SettingsReader.read(config), placement).sizesFor(test);
  }

  private ParameterException refusal(String message) {
    return new ParameterException(new CommandLine(this), message);
  }
}
