package io.roundhouse.internal.schedules;

import java.util.Locale;

/** The collective operations that can be planned. */
public enum Operation {
  BARRIER,
  BROADCAST,
  ALLREDUCE,
  REDUCE,
  GATHER,
  GATHERV,
  SCATTER,
  SCATTERV,
  ALLGATHER,
  ALLGATHERV,
  ALLTOALL,
  ALLTOALLV,
  ALLTOALLW,
  REDUCE_SCATTER,
  REDUCE_SCATTER_BLOCK,
  SCAN,
  EXCLUSIVE_SCAN,
  NEIGHBOUR_ALLGATHER,
  NEIGHBOUR_ALLGATHERV,
  NEIGHBOUR_ALLTOALL,
  NEIGHBOUR_ALLTOALLV,
  NEIGHBOUR_ALLTOALLW;

  /** The operation's name in the settings, such as "allreduce". */
  public String key() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
