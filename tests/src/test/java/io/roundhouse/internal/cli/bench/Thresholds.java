package io.roundhouse.internal.cli.bench;

import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.schedules.Shape;
import io.roundhouse.internal.schedules.algorithms.Algorithm;
import io.roundhouse.internal.schedules.model.Chooser;
import io.roundhouse.internal.schedules.model.EqualBlocks;
import io.roundhouse.internal.schedules.planner.Planner;
import java.util.List;
import java.util.stream.LongStream;

/** The sizes at which a job changes how it moves data. */
final class Thresholds {
  private static final long SMALLEST = 8;
  private static final long LARGEST = 64 << 20;

  private final Settings settings;
  private final Placement placement;
  private final Planner planner;

  /** The algorithm for a size, and those that could run it, as remote memory can for small ones. */
  private record Choice(String chosen, List<String> possible) {}

  Thresholds(Settings settings, Placement placement) {
    this.settings = settings;
    this.placement = placement;
    planner = new Planner(settings.collectives(), settings.profile());
  }

  /** In order: the powers of two, and each threshold with one element either side of it. */
  List<Integer> sizesFor(Benchmark test) {
    int element = test.isPairwise() ? 1 : Double.BYTES;
    LongStream thresholds =
        test instanceof Benchmark.Timed(Operation operation) ? of(operation) : ofMessages();
    LongStream around =
        thresholds
            .map(bytes -> bytes - bytes % element)
            .flatMap(bytes -> LongStream.of(bytes - element, bytes, bytes + element));
    return LongStream.concat(powersOfTwo(), around)
        .filter(bytes -> bytes >= SMALLEST)
        .distinct()
        .sorted()
        .mapToObj(Math::toIntExact)
        .toList();
  }

  private LongStream ofMessages() {
    return LongStream.of(
        settings.messages().eagerLimit(),
        settings.messages().on("shm", placement.size()).most(),
        settings.messages().on("tcp", placement.size()).most(),
        settings.pipeline().firstChunk(),
        settings.pipeline().largestChunk());
  }

  private LongStream of(Operation operation) {
    // Some algorithms send the data whole, and others one rank's share of it.
    LongStream messages =
        ofMessages()
            .flatMap(bytes -> LongStream.of(bytes, Math.min(LARGEST, bytes * placement.size())));
    LongStream choices =
        powersOfTwo()
            .filter(bytes -> bytes < LARGEST)
            .flatMap(bytes -> changes(operation, bytes, 2 * bytes));
    return LongStream.concat(messages, choices);
  }

  /** By bisection, the last size before each change of choice between two sizes. */
  private LongStream changes(Operation operation, long from, long to) {
    if (choice(operation, from).equals(choice(operation, to))) {
      return LongStream.empty();
    }
    if (to - from == Double.BYTES) {
      return LongStream.of(from);
    }
    long middle = (from + to) / 2;
    return LongStream.concat(changes(operation, from, middle), changes(operation, middle, to));
  }

  private Choice choice(Operation operation, long bytes) {
    Shape shape = EqualBlocks.shape(operation, placement.size(), bytes);
    return new Choice(
        planner.algorithm(shape, placement),
        Chooser.candidates(shape, placement).stream().map(Algorithm::name).toList());
  }

  private static LongStream powersOfTwo() {
    return LongStream.iterate(SMALLEST, bytes -> bytes <= LARGEST, bytes -> 2 * bytes);
  }
}
