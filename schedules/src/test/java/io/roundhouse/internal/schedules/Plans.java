package io.roundhouse.internal.schedules;

import io.roundhouse.internal.config.Settings;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Shorthands for planning in tests. */
final class Plans {
  static final Planner AUTO = new Planner(new Settings.Collectives(Map.of()));

  private Plans() {}

  static Planner forcing(Operation operation, String algorithm) {
    return new Planner(new Settings.Collectives(Map.of(operation.key(), algorithm)));
  }

  /** Every rank's schedule, given every rank's shape. */
  static List<Schedule> all(Planner planner, List<Shape> shapes) {
    var placement = Placement.oneHost(shapes.size());
    return IntStream.range(0, shapes.size())
        .mapToObj(rank -> planner.plan(shapes.get(rank), rank, placement))
        .toList();
  }
}
