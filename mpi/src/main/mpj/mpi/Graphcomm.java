package mpi;

/** A graph in MPJ's dialect. */
public class Graphcomm extends GraphComm {
  Graphcomm(GraphParms whole) {
    super(whole);
  }

  public GraphParms Get() {
    return getDims();
  }

  public int[] Neighbours(int rank) {
    return getNeighbors(rank);
  }

  public int Map(int[] index, int[] edges) {
    return map(index, edges);
  }

  @Override
  Comm blank() {
    return new Graphcomm(whole());
  }
}
