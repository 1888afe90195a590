package io.roundhouse.internal.schedules.simulation;

import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Region;
import io.roundhouse.internal.schedules.Shape;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What an operation means for one rank, whatever the algorithm.
 *
 * @param buffers the length of each of the caller's regions that the schedule may name
 * @param data where the rank's own data lies at the start
 * @param results what the output holds at the end
 */
record Contract(
    Map<Region, Long> buffers, Range data, List<Result> results, Set<Promise> promises) {

  /** A range that holds the reduction of a run of ranks' data, from its unit {@code firstUnit}. */
  record Result(Range range, int firstRank, int lastRank, long firstUnit) {}

  enum Promise {
    OUTPUT_UNTOUCHED,
    RANK_ORDER,
    SAME_BITS_AS_RANK_0,
    WAITS_FOR_ALL
  }

  static Contract of(Shape shape, int rank, int size) {
    long count = shape.count();
    var output = new Range(Region.OUTPUT, 0, count);
    Map<Region, Long> buffers =
        shape.inPlace()
            ? Map.of(Region.OUTPUT, count)
            : Map.of(Region.INPUT, count, Region.OUTPUT, count);
    return switch (shape.operation()) {
      case BARRIER -> new Contract(buffers, output, List.of(), Set.of(Promise.WAITS_FOR_ALL));
      case BROADCAST ->
          new Contract(
              buffers,
              new Range(Region.OUTPUT, 0, rank == shape.root() ? count : 0),
              List.of(new Result(output, shape.root(), shape.root(), 0)),
              rank == shape.root() ? Set.of(Promise.OUTPUT_UNTOUCHED) : Set.of());
      case ALLREDUCE ->
          new Contract(
              buffers,
              new Range(shape.source(), 0, count),
              List.of(new Result(output, 0, size - 1, 0)),
              shape.commutative()
                  ? Set.of(Promise.SAME_BITS_AS_RANK_0)
                  : Set.of(Promise.SAME_BITS_AS_RANK_0, Promise.RANK_ORDER));
    };
  }

  boolean promises(Promise promise) {
    return promises.contains(promise);
  }
}
