package io.roundhouse.internal.schedules.simulation;

import static io.roundhouse.internal.schedules.Region.OUTPUT;

import io.roundhouse.internal.schedules.Neighbourhood;
import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.function.ToLongBiFunction;
import java.util.stream.IntStream;

/** What each rank's output must hold at the end, given all ranks' calls. */
record Results(List<Shape> shapes) {
  /** A range that holds the reduction of a run of ranks' data, from its unit {@code firstUnit}. */
  record Result(Range range, int firstRank, int lastRank, long firstUnit) {}

  List<Result> of(int rank) {
    Shape shape = shapes.get(rank);
    int root = shape.root();
    int last = shapes.size() - 1;
    var all = new Range(OUTPUT, 0, shape.count());
    return switch (shape.operation()) {
      case BARRIER -> List.of();
      case BROADCAST -> List.of(new Result(all, root, root, 0));
      case ALLREDUCE -> List.of(new Result(all, 0, last, 0));
      case REDUCE -> rank == root ? List.of(new Result(all, 0, last, 0)) : List.of();
      case GATHER, GATHERV -> rank == root ? fromEveryRank(shape, _ -> 0) : List.of();
      case SCATTER, SCATTERV ->
          shape.inPlace() ? List.of() : List.of(new Result(all, root, root, sentAt(root, rank)));
      case ALLGATHER, ALLGATHERV -> fromEveryRank(shape, _ -> 0);
      case ALLTOALL, ALLTOALLV, ALLTOALLW -> fromEveryRank(shape, peer -> sentAt(peer, rank));
      case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> {
        Range block = BlockPlaces.received(shape).output(rank);
        yield List.of(new Result(new Range(OUTPUT, 0, block.count()), 0, last, block.offset()));
      }
      case SCAN -> List.of(new Result(all, 0, rank, 0));
      case EXCLUSIVE_SCAN -> rank == 0 ? List.of() : List.of(new Result(all, 0, rank - 1, 0));
      case NEIGHBOUR_ALLGATHER, NEIGHBOUR_ALLGATHERV -> fromNeighbours(rank, (_, _) -> 0);
      case NEIGHBOUR_ALLTOALL, NEIGHBOUR_ALLTOALLV, NEIGHBOUR_ALLTOALLW ->
          fromNeighbours(rank, this::sentAt);
    };
  }

  private List<Result> fromEveryRank(Shape shape, IntToLongFunction firstUnit) {
    var blocks = BlockPlaces.received(shape);
    return IntStream.range(0, shapes.size())
        .mapToObj(peer -> new Result(blocks.output(peer), peer, peer, firstUnit.applyAsLong(peer)))
        .toList();
  }

  private List<Result> fromNeighbours(int rank, ToLongBiFunction<Integer, Integer> firstUnit) {
    Neighbourhood neighbours = shapes.get(rank).neighbourhood();
    var blocks = BlockPlaces.received(shapes.get(rank));
    var results = new ArrayList<Result>();
    for (int block = 0; block < neighbours.sources().size(); block++) {
      int peer = neighbours.sources().get(block);
      if (peer != Neighbourhood.NONE) {
        int turn = neighbours.blocksFrom(peer).indexOf(block);
        List<Integer> sent = shapes.get(peer).neighbourhood().blocksTo(rank);
        if (turn >= sent.size()) {
          throw new InvalidScheduleException("rank " + peer + " sends nothing for block " + block);
        }
        long unit = firstUnit.applyAsLong(peer, sent.get(turn));
        results.add(new Result(blocks.output(block), peer, peer, unit));
      }
    }
    return results;
  }

  private long sentAt(int sender, int block) {
    return BlockPlaces.sent(shapes.get(sender)).offset(block);
  }
}
