package io.roundhouse.internal.schedules.algorithms;

import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.schedules.Shape;
import java.util.List;

/** The algorithms of one operation, and the choice among them. */
public interface Repertoire {
  List<Algorithm> algorithms();

  /** The default for a shape. It supports the shape, and is the same on every rank. */
  Algorithm choose(Shape shape, Placement placement);

  static Repertoire of(Operation operation) {
    return switch (operation) {
      case BARRIER -> new Barrier();
      case BROADCAST -> new Broadcast();
      case ALLREDUCE -> new Allreduce();
      case REDUCE -> new Reduce();
      case GATHER -> new Gather();
      case GATHERV -> new Fixed(List.of(Gather.LINEAR));
      case SCATTER -> new Scatter();
      case SCATTERV -> new Fixed(List.of(Scatter.LINEAR));
      case ALLGATHER, ALLGATHERV -> new Allgather();
      case ALLTOALL -> new Alltoall();
      case ALLTOALLV, ALLTOALLW -> new Alltoallv();
      case REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> new ReduceScatter();
      case SCAN, EXCLUSIVE_SCAN -> new Scan();
      case NEIGHBOUR_ALLGATHER, NEIGHBOUR_ALLGATHERV -> new Fixed(List.of(Neighbours.ALLGATHER));
      case NEIGHBOUR_ALLTOALL, NEIGHBOUR_ALLTOALLV, NEIGHBOUR_ALLTOALLW ->
          new Fixed(List.of(Neighbours.ALLTOALL));
    };
  }
}
