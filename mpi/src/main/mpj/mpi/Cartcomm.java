package mpi;

/** A grid in MPJ's dialect. */
public class Cartcomm extends CartComm {
  Cartcomm(int dimensionCount) {
    super(dimensionCount);
  }

  public static void Dims_create(int nnodes, int[] dims) {
    fillEvenly(nnodes, dims);
  }

  public CartParms Get() {
    return getTopo();
  }

  public int Rank(int[] coords) {
    return getRank(coords);
  }

  public int[] Coords(int rank) {
    return getCoords(rank);
  }

  /** A neighbour beyond the edge is -1, which sends and receives take for {@code MPI.PROC_NULL}. */
  public ShiftParms Shift(int direction, int disp) {
    return shift(direction, disp).asInMpj();
  }

  public Cartcomm Sub(boolean[] remainDims) {
    return sub(remainDims, Cartcomm::new);
  }

  public int Map(int[] dims, boolean[] periods) {
    return map(dims, periods);
  }

  @Override
  Comm blank() {
    return new Cartcomm(dimensionCount);
  }
}
