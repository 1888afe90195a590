package io.roundhouse.internal.cli.bench;

import com.typesafe.config.ConfigFactory;
import io.roundhouse.Roundhouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** {@code roundhouse bench protocols}, as each rank runs it. */
record ProtocolBench(boolean csv, Function<String, RuntimeException> refusal) {
  /** The largest chunk, and so the largest message that can be copied whole and then sent. */
  private static final int LARGEST_SIZE = 64 << 20;

  private static final int COLD_BYTES = 64 << 20;

  void run(long[] asked, Duration time, Optional<Path> plot) throws IOException {
    List<Integer> sizes = sizes(asked);
    ProtocolResults results;
    String title;
    try (Roundhouse job = Roundhouse.start();
        ProtocolRace race = new ProtocolRace(job, ConfigFactory.load(), COLD_BYTES)) {
      if (job.world().size() != 2) {
        throw refusal.apply("protocols needs exactly two ranks: use -n 2");
      }
      if (job.world().rank() != 0) {
        var _ = race.run(sizes, time, _ -> {});
        return;
      }
      plot.ifPresent(this::requireWritable);
      title = "protocols, ranks: 2, rails: " + job.rails();
      if (!csv) {
        System.out.println(title);
      }
      results = race.run(sizes, time, System.err::println);
    }
    ProtocolReport report = new ProtocolReport(results, System.out);
    if (csv) {
      report.printRows();
    } else {
      report.printText();
    }
    if (plot.isPresent()) {
      ProtocolChart.write(results, title, plot.get());
      (csv ? System.err : System.out).println("chart: " + plot.get());
    }
  }

  List<Integer> sizes(long[] asked) {
    if (asked.length == 0) {
      return IntStream.iterate(64 << 10, it -> it <= LARGEST_SIZE, it -> 2 * it).boxed().toList();
    }
    for (long bytes : asked) {
      if (bytes < 1 || bytes > LARGEST_SIZE) {
        throw refusal.apply(
            "--sizes must be from 1 to " + LARGEST_SIZE + " bytes for protocols, not " + bytes);
      }
    }
    return Arrays.stream(asked).sorted().distinct().mapToObj(Math::toIntExact).toList();
  }

  private void requireWritable(Path png) {
    Path file = png.toAbsolutePath();
    if (!file.toString().toLowerCase(Locale.ROOT).endsWith(".png")) {
      throw refusal.apply("--plot writes a PNG, so its name must end in .png: " + png);
    }
    if (Files.isDirectory(file)
        || !Files.isWritable(Files.exists(file) ? file : file.resolveSibling(""))) {
      throw refusal.apply("cannot write the chart to " + file + ": choose another with --plot");
    }
  }
}
