package io.roundhouse.internal.schedules;

import static org.assertj.core.api.Assertions.assertThatCode;

import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.schedules.planner.Planner;
import io.roundhouse.internal.schedules.simulation.NetworkModel;
import io.roundhouse.internal.schedules.simulation.Simulator;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Shorthands for planning and proving in tests. */
public final class Plans {
  public static final Planner AUTO = new Planner(settings(Map.of()));
  static final NetworkModel NETWORK = new NetworkModel(1e-6, 2e-7, 1e10);

  private Plans() {}

  static Settings.Collectives settings(Map<String, String> algorithms) {
    return new Settings.Collectives(algorithms, OptionalInt.empty());
  }

  public static Planner forcing(Operation operation, String algorithm) {
    return new Planner(settings(Map.of(operation.key(), algorithm)));
  }

  /** Every rank's schedule, given every rank's shape. */
  static List<Schedule> all(Planner planner, List<Shape> shapes) {
    return all(planner, shapes, Placement.oneHost(shapes.size()));
  }

  static List<Schedule> all(Planner planner, List<Shape> shapes, Placement placement) {
    return IntStream.range(0, shapes.size())
        .mapToObj(rank -> planner.plan(shapes.get(rank), rank, placement))
        .toList();
  }

  static Placement placement(int size, IntUnaryOperator hostOfRank) {
    return Placement.of(IntStream.range(0, size).map(hostOfRank).toArray());
  }

  static void prove(Planner planner, List<Shape> call, Placement placement) {
    assertThatCode(() -> Simulator.run(call, all(planner, call, placement), NETWORK))
        .as("ranks on hosts %s, of which the first calls %s", placement, call.getFirst())
        .doesNotThrowAnyException();
  }
}
