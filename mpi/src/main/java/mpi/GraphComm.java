package mpi;

import io.roundhouse.GraphCommunicator;
import org.jspecify.annotations.Nullable;

/** A communicator whose ranks form a graph. */
public class GraphComm extends Intracomm {
  private final @Nullable GraphParms whole;
  private final @Nullable DistGraphNeighbors own;

  GraphComm(GraphParms whole) {
    this.whole = whole;
    own = null;
  }

  GraphComm(DistGraphNeighbors own) {
    this.own = own;
    whole = null;
  }

  @Override
  public GraphComm clone() {
    return dup();
  }

  @Override
  public GraphComm dup() {
    return (GraphComm) super.dup();
  }

  @Override
  public GraphComm iDup() {
    return (GraphComm) super.iDup();
  }

  @Override
  public GraphComm dupWithInfo(@Nullable Info info) {
    return (GraphComm) super.dupWithInfo(info);
  }

  @Override
  public int getTopology() {
    return whole != null ? MPI.GRAPH : MPI.DIST_GRAPH;
  }

  /** For a graph from {@code createGraph}. */
  public GraphParms getDims() {
    return call(() -> new GraphParms(whole().index, whole().edges));
  }

  /** For a graph from {@code createGraph}. */
  public int[] getNeighbors(int rank) {
    return call(
        () -> {
          Errors.requireRank(communicator(), MPI.ERR_RANK, "given", rank);
          return whole().neighbours(rank);
        });
  }

  /** For a distributed graph. */
  public DistGraphNeighbors getDistGraphNeighbors() {
    if (own == null) {
      throw failure(
          new MPIException(MPI.ERR_TOPOLOGY, "This graph is not distributed: use getNeighbors"));
    }
    return own;
  }

  /** Returns the rank that the caller would have in that graph, or {@code MPI.UNDEFINED}. */
  public int map(int[] index, int[] edges) {
    return getRank() < index.length ? getRank() : MPI.UNDEFINED;
  }

  @Override
  Comm blank() {
    return own != null ? new GraphComm(own) : new GraphComm(whole());
  }

  @Override
  int inDegree() {
    return ((GraphCommunicator) communicator()).sources().length;
  }

  @Override
  int outDegree() {
    return ((GraphCommunicator) communicator()).destinations().length;
  }

  final GraphParms whole() {
    if (whole == null) {
      throw new MPIException(
          MPI.ERR_TOPOLOGY, "This graph is distributed: use getDistGraphNeighbors");
    }
    return whole;
  }
}
