package mpi;

import java.util.Arrays;
import java.util.stream.IntStream;

/** A whole graph: all ranks' neighbours end to end, and for each rank where its list ends. */
public class GraphParms {
  public int[] index;
  public int[] edges;

  GraphParms(int[] index, int[] edges) {
    this.index = index.clone();
    if (IntStream.range(0, index.length).anyMatch(rank -> index[rank] < start(rank))) {
      throw new MPIException(
          MPI.ERR_TOPOLOGY,
          "A graph's index must not decrease, but it is " + Arrays.toString(index));
    }
    this.edges = Blocks.firstOf("edges", edges, start(index.length));
    if (Arrays.stream(this.edges).anyMatch(rank -> rank < 0 || rank >= index.length)) {
      throw new MPIException(
          MPI.ERR_TOPOLOGY,
          "An edge leads to a rank that is not among the graph's " + index.length);
    }
  }

  public int getIndexCount() {
    return index.length;
  }

  public int getIndex(int i) {
    return index[i];
  }

  public int getEdgeCount() {
    return edges.length;
  }

  public int getEdge(int i) {
    return edges[i];
  }

  final int[] neighbours(int rank) {
    return Arrays.copyOfRange(edges, start(rank), index[rank]);
  }

  /** The ranks that name this one. Where the graph is symmetric, they keep its own list's order. */
  final int[] sources(int rank) {
    int[] sources =
        IntStream.range(0, index.length)
            .flatMap(
                other ->
                    Arrays.stream(neighbours(other)).filter(end -> end == rank).map(_ -> other))
            .toArray();
    return Arrays.equals(sources, Arrays.stream(neighbours(rank)).sorted().toArray())
        ? neighbours(rank)
        : sources;
  }

  private int start(int rank) {
    return rank == 0 ? 0 : index[rank - 1];
  }
}
