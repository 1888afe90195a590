package io.roundhouse.internal.schedules.simulation;

import static io.roundhouse.internal.schedules.Region.INPUT;
import static io.roundhouse.internal.schedules.Region.OUTPUT;

import io.roundhouse.internal.schedules.Neighbourhood;
import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Region;
import io.roundhouse.internal.schedules.Shape;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What an operation gives one rank to work with, and what it asks besides its {@link Results}.
 *
 * @param buffers the length of each of the caller's regions that the schedule may name
 * @param data where the rank's own data lies at the start
 * @param untouched the parts of the output that must not be written
 */
record Contract(
    Map<Region, Long> buffers, List<Range> data, List<Range> untouched, Set<Promise> promises) {

  enum Promise {
    RANK_ORDER,
    SAME_BITS_AS_RANK_0,
    WAITS_FOR_ALL
  }

  /** For a schedule whose purpose is unknown: both buffers hold data, and nothing is promised. */
  static Contract open(long inputUnits, long outputUnits) {
    if (inputUnits < 0 || outputUnits < 0) {
      throw new IllegalArgumentException(
          "Buffers cannot have %d and %d units".formatted(inputUnits, outputUnits));
    }
    return new Contract(
        Map.of(INPUT, inputUnits, OUTPUT, outputUnits),
        List.of(new Range(INPUT, 0, inputUnits), new Range(OUTPUT, 0, outputUnits)),
        List.of(),
        Set.of());
  }

  static Contract of(Shape shape, int rank, int size) {
    var buffers = new EnumMap<Region, Long>(Region.class);
    Range data = layOut(shape, rank, size, buffers);
    return new Contract(buffers, List.of(data), untouched(shape, rank), promisesOf(shape));
  }

  boolean promises(Promise promise) {
    return promises.contains(promise);
  }

  /** Enters the rank's buffers, and returns where its data lies. */
  private static Range layOut(Shape shape, int rank, int size, Map<Region, Long> buffers) {
    boolean isRoot = rank == shape.root();
    long count = shape.count();
    var sent = BlockPlaces.sent(shape);
    var received = BlockPlaces.received(shape);
    int sources = shape.neighbourhood().sources().size();
    return switch (shape.operation()) {
      case BARRIER, BROADCAST -> {
        buffers.put(OUTPUT, count);
        yield new Range(OUTPUT, 0, isRoot ? count : 0);
      }
      case ALLREDUCE, SCAN, EXCLUSIVE_SCAN -> both(shape, count, 0, count, buffers);
      case REDUCE -> isRoot ? both(shape, count, 0, count, buffers) : input(count, buffers);
      case GATHER, GATHERV ->
          isRoot ? gathering(shape, rank, size, buffers) : input(count, buffers);
      case SCATTER, SCATTERV -> {
        if (!shape.inPlace()) {
          buffers.put(OUTPUT, count);
        }
        yield isRoot ? input(sent.offset(size), buffers) : new Range(OUTPUT, 0, 0);
      }
      case ALLGATHER, ALLGATHERV -> gathering(shape, rank, size, buffers);
      case ALLTOALL, ALLTOALLV, ALLTOALLW ->
          both(shape, sent.offset(size), 0, received.offset(size), buffers);
      case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> {
        long whole = received.offset(size);
        yield both(shape, whole, 0, shape.inPlace() ? whole : received.count(rank), buffers);
      }
      case NEIGHBOUR_ALLGATHER, NEIGHBOUR_ALLGATHERV ->
          both(shape, count, 0, received.offset(sources), buffers);
      case NEIGHBOUR_ALLTOALL, NEIGHBOUR_ALLTOALLV, NEIGHBOUR_ALLTOALLW -> {
        long data = sent.offset(shape.neighbourhood().destinations().size());
        yield both(shape, data, 0, received.offset(sources), buffers);
      }
    };
  }

  private static Range gathering(Shape shape, int rank, int size, Map<Region, Long> buffers) {
    var blocks = BlockPlaces.received(shape);
    return both(shape, blocks.count(rank), blocks.offset(rank), blocks.offset(size), buffers);
  }

  private static Range both(
      Shape shape, long data, long offsetInPlace, long output, Map<Region, Long> buffers) {
    buffers.put(OUTPUT, output);
    return shape.inPlace() ? new Range(OUTPUT, offsetInPlace, data) : input(data, buffers);
  }

  private static Range input(long count, Map<Region, Long> buffers) {
    buffers.put(INPUT, count);
    return new Range(INPUT, 0, count);
  }

  private static List<Range> untouched(Shape shape, int rank) {
    if ((shape.operation() == Operation.BROADCAST && rank == shape.root())
        || (shape.operation() == Operation.EXCLUSIVE_SCAN && rank == 0)) {
      return List.of(new Range(OUTPUT, 0, shape.count()));
    }
    return shape.neighbourhood().blocksFrom(Neighbourhood.NONE).stream()
        .map(BlockPlaces.received(shape)::output)
        .toList();
  }

  private static Set<Promise> promisesOf(Shape shape) {
    var promises = EnumSet.noneOf(Promise.class);
    if (shape.operation() == Operation.BARRIER) {
      promises.add(Promise.WAITS_FOR_ALL);
    }
    if (shape.operation() == Operation.ALLREDUCE) {
      promises.add(Promise.SAME_BITS_AS_RANK_0);
    }
    if (!shape.commutative()) {
      promises.add(Promise.RANK_ORDER);
    }
    return promises;
  }
}
