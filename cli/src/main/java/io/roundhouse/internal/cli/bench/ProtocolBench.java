package io.roundhouse.internal.cli.bench;

import com.typesafe.config.ConfigFactory;
import io.roundhouse.Roundhouse;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** {@code roundhouse bench protocols}, as each rank runs it. */
record ProtocolBench(boolean csv, Optional<Path> plot) {
  /** The largest chunk, and so the largest message that can be copied whole and then sent. */
  static final int LARGEST_SIZE = 64 << 20;

  private static final List<Integer> SIZES =
      IntStream.iterate(64 << 10, it -> it <= LARGEST_SIZE, it -> 2 * it).boxed().toList();
  private static final int COLD_BYTES = 64 << 20;

  /** The job has two ranks, and the sizes ascend. */
  void run(Roundhouse job, List<Integer> asked, Duration time) throws IOException {
    boolean speaks = job.world().rank() == 0;
    String title = new Measurement.Protocols().title(job);
    if (speaks && !csv) {
      System.out.println(title);
    }
    ProtocolResults results;
    try (ProtocolRace race = new ProtocolRace(job, ConfigFactory.load(), COLD_BYTES)) {
      results =
          race.run(asked.isEmpty() ? SIZES : asked, time, speaks ? System.err::println : _ -> {});
    }
    if (speaks) {
      show(results, title);
    }
  }

  private void show(ProtocolResults results, String title) throws IOException {
    ProtocolReport report = new ProtocolReport(results, System.out);
    if (csv) {
      report.printRows();
    } else {
      report.printText();
    }
    if (plot.isPresent()) {
      report.writeChart(title, plot.get());
      (csv ? System.err : System.out).println("chart: " + plot.get());
    }
  }
}
