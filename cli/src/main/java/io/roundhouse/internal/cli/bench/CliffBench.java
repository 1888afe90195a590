package io.roundhouse.internal.cli.bench;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.roundhouse.Roundhouse;
import io.roundhouse.internal.config.SettingsReader;
import io.roundhouse.internal.schedules.Placement;
import java.time.Duration;
import java.util.List;

/** {@code roundhouse bench TEST --cliffs}, as each rank runs it. */
record CliffBench(Benchmark.Repeated test, boolean csv) {
  /** With no sizes asked for, it takes those of {@link Thresholds}. */
  void run(Roundhouse job, List<Integer> asked, Duration time) {
    List<Integer> sizes = asked.isEmpty() ? sizes(job) : asked;
    Subject subject = new Subject(job, Subject.Buffers.HEAP);
    Cliffs cliffs = new CliffSearch(bytes -> test.trial(subject, bytes), time).run(sizes);
    if (job.world().rank() != 0) {
      return;
    }
    if (csv) {
      cliffs.printRows(test, System.out);
    } else {
      System.out.println(test.title(job));
      cliffs.printText(test, System.out);
    }
  }

  private List<Integer> sizes(Roundhouse job) {
    Config config = ConfigFactory.load();
    Placement placement = NestedJob.placementOf(NestedJob.rosterOfRankZero(job.world(), config));
    return new Thresholds(SettingsReader.read(config), placement).sizesFor(test);
  }
}
