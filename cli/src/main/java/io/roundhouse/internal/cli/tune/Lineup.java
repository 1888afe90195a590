package io.roundhouse.internal.cli.tune;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigValueFactory;
import io.roundhouse.Communicator;
import io.roundhouse.Roundhouse;
import io.roundhouse.internal.cli.bench.NestedJob;
import io.roundhouse.internal.cli.bench.Trial;
import io.roundhouse.internal.cli.bench.UnavailableException;
import io.roundhouse.internal.config.SettingsReader;
import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.schedules.planner.Planner;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Further jobs among the same ranks, of which the nth forces every operation's nth algorithm. */
final class Lineup implements AutoCloseable {
  /** An algorithm, and the job that runs it. */
  record Entrant(Course course, String algorithm, Communicator world, Planner planner) {
    Trial trial(int bytes) {
      return Trial.collective(world, course.operation(), bytes);
    }

    /** Whether it does not give way to another at this size. */
    boolean runs(int bytes, Placement placement) {
      return planner.algorithm(course.shape(placement.size(), bytes), placement).equals(algorithm);
    }
  }

  private final List<Roundhouse> jobs = new ArrayList<>();
  private final List<Entrant> entrants = new ArrayList<>();

  /**
   * Collective. It starts the first job whatever the time, and the others if they take a small part
   * of it.
   */
  void start(Config config, Budget budget, Progress progress) {
    double startSeconds = Double.NEGATIVE_INFINITY;
    for (int number = 0; !algorithms(number).isEmpty(); number++) {
      Map<Course, String> forced = algorithms(number);
      double left = budget.secondsLeft();
      if (left < 4 * startSeconds) {
        progress.leaveOut(describe(forced), "too little time");
        continue;
      }
      try {
        add(forced, config, budget.ranks());
      } catch (UnavailableException e) {
        if (jobs.isEmpty()) {
          throw e;
        }
        progress.leaveOut(describe(forced), String.valueOf(e.getMessage()));
      }
      startSeconds = left - budget.secondsLeft();
    }
  }

  List<Entrant> entrants() {
    return List.copyOf(entrants);
  }

  @Override
  public void close() {
    jobs.forEach(Roundhouse::close);
  }

  private void add(Map<Course, String> forced, Config base, Communicator ranks) {
    Config config = base;
    for (Map.Entry<Course, String> each : forced.entrySet()) {
      String key = "roundhouse.collectives." + each.getKey().operation().key() + ".algorithm";
      config = config.withValue(key, ConfigValueFactory.fromAnyRef(each.getValue()));
    }
    Roundhouse job = NestedJob.start(ranks, config);
    jobs.add(job);
    job.world().barrier().join();
    Planner planner = new Planner(SettingsReader.read(config).collectives());
    forced.forEach(
        (course, algorithm) -> entrants.add(new Entrant(course, algorithm, job.world(), planner)));
  }

  private static Map<Course, String> algorithms(int number) {
    Map<Course, String> nth = new LinkedHashMap<>();
    for (Course course : Course.ALL) {
      Planner.algorithms(course.operation()).stream()
          .skip(number)
          .findFirst()
          .ifPresent(name -> nth.put(course, name));
    }
    return nth;
  }

  private static String describe(Map<Course, String> forced) {
    return forced.entrySet().stream()
        .map(it -> it.getKey().operation().key() + " " + it.getValue())
        .collect(Collectors.joining(", "));
  }
}
