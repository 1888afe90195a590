package mpi;

/** The two partners of a shift along a grid. */
public class ShiftParms {
  /** What MPJ's {@code Shift} gives past a grid's edge. */
  private static final int PAST_THE_EDGE = -1;

  /** Until then, that number can only be a mistake. */
  private static volatile boolean edgeGiven;

  public int rank_source;
  public int rank_dest;

  ShiftParms(int source, int destination) {
    rank_source = source;
    rank_dest = destination;
  }

  /** For MPJ's sends and receives, which programs pass a shift's ranks to. */
  static int partner(int rank) {
    return rank == PAST_THE_EDGE && edgeGiven ? MPI.PROC_NULL : rank;
  }

  ShiftParms asInMpj() {
    return new ShiftParms(asInMpj(rank_source), asInMpj(rank_dest));
  }

  private static int asInMpj(int rank) {
    if (rank != MPI.PROC_NULL) {
      return rank;
    }
    edgeGiven = true;
    return PAST_THE_EDGE;
  }

  public int getRankSource() {
    return rank_source;
  }

  public int getRankDest() {
    return rank_dest;
  }
}
