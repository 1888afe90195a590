package io.roundhouse.internal.schedules.model;

import io.roundhouse.internal.schedules.Counts;
import io.roundhouse.internal.schedules.Neighbourhood;
import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.schedules.Shape;
import java.util.Arrays;

/** Calls in which all blocks are equal, which are the calls that the models describe. */
public final class EqualBlocks {
  private EqualBlocks() {}

  /** Rank 0's call in a benchmark: it is the root, and its neighbours are those in a ring. */
  public static Shape shape(Operation operation, int ranks, long blockBytes) {
    int unit = blockBytes % Double.BYTES == 0 ? Double.BYTES : 1;
    long count = blockBytes / unit;
    var ring = Neighbourhood.opposing(new int[] {ranks - 1, 1 % ranks});
    return switch (operation) {
      case BARRIER -> Shape.barrier();
      case BROADCAST -> Shape.broadcast(0, count, unit);
      case ALLREDUCE -> Shape.allreduce(count, unit, false, true);
      case REDUCE -> Shape.reduce(0, count, unit, false, true);
      case GATHER -> Shape.gather(0, count, unit, false);
      case GATHERV -> Shape.gatherv(0, count, counts(ranks, count), unit, false);
      case SCATTER -> Shape.scatter(0, count, unit, false);
      case SCATTERV -> Shape.scatterv(0, count, counts(ranks, count), unit, false);
      case ALLGATHER -> Shape.allgather(count, unit, false);
      case ALLGATHERV -> Shape.allgatherv(counts(ranks, count), unit, false);
      case ALLTOALL -> Shape.alltoall(count, unit, false);
      case ALLTOALLV -> Shape.alltoallv(counts(ranks, count), counts(ranks, count), unit, false);
      case ALLTOALLW -> Shape.alltoallw(counts(ranks, blockBytes), counts(ranks, blockBytes));
      case REDUCE_SCATTER -> Shape.reduceScatter(counts(ranks, count), unit, false, true);
      case REDUCE_SCATTER_BLOCK -> Shape.reduceScatterBlock(count, unit, false, true);
      case SCAN -> Shape.scan(count, unit, false, true);
      case EXCLUSIVE_SCAN -> Shape.exclusiveScan(count, unit, false, true);
      case NEIGHBOUR_ALLGATHER -> Shape.neighbourAllgather(ring, count, unit);
      case NEIGHBOUR_ALLGATHERV -> Shape.neighbourAllgatherv(ring, count, counts(2, count), unit);
      case NEIGHBOUR_ALLTOALL -> Shape.neighbourAlltoall(ring, count, unit);
      case NEIGHBOUR_ALLTOALLV ->
          Shape.neighbourAlltoallv(ring, counts(2, count), counts(2, count), unit);
      case NEIGHBOUR_ALLTOALLW ->
          Shape.neighbourAlltoallw(ring, counts(2, blockBytes), counts(2, blockBytes));
    };
  }

  /**
   * The like call with blocks of the mean length. It is out of place, as ranks may differ there.
   */
  static Shape like(Shape shape) {
    return new Shape(
        plainForm(shape.operation()),
        shape.root(),
        Math.max(shape.count() / blocksInCount(shape), meanBlock(shape)),
        shape.unitBytes(),
        false,
        shape.commutative(),
        Counts.of(),
        Counts.of(),
        shape.neighbourhood());
  }

  /** The operation that takes one count where this one takes a count for each rank. */
  static Operation plainForm(Operation operation) {
    return switch (operation) {
      case GATHERV -> Operation.GATHER;
      case SCATTERV -> Operation.SCATTER;
      case ALLGATHERV -> Operation.ALLGATHER;
      case ALLTOALLV, ALLTOALLW -> Operation.ALLTOALL;
      case REDUCE_SCATTER -> Operation.REDUCE_SCATTER_BLOCK;
      case NEIGHBOUR_ALLGATHERV -> Operation.NEIGHBOUR_ALLGATHER;
      case NEIGHBOUR_ALLTOALLV, NEIGHBOUR_ALLTOALLW -> Operation.NEIGHBOUR_ALLTOALL;
      default -> operation;
    };
  }

  private static int blocksInCount(Shape shape) {
    return switch (shape.operation()) {
      case ALLGATHERV, REDUCE_SCATTER -> shape.receives().size();
      default -> 1;
    };
  }

  private static long meanBlock(Shape shape) {
    return Math.max(mean(shape.sends()), mean(shape.receives()));
  }

  private static long mean(Counts counts) {
    return counts.total() / Math.max(1, counts.size());
  }

  private static Counts counts(int blocks, long each) {
    long[] counts = new long[blocks];
    Arrays.fill(counts, each);
    return Counts.of(counts);
  }
}
