package mpi;

import io.roundhouse.CartesianCommunicator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A communicator whose ranks form a grid. */
public class CartComm extends Intracomm {
  final int dimensionCount;

  CartComm(int dimensionCount) {
    this.dimensionCount = dimensionCount;
  }

  /**
   * Replaces each 0 among the dimensions as Open MPI does, which is not always the most even way.
   */
  public static void createDims(int nnodes, int[] dims) {
    int[] free =
        IntStream.range(0, dims.length).filter(dimension -> dims[dimension] == 0).toArray();
    fillEvenly(nnodes, dims);
    int[] extents = new int[free.length];
    Arrays.fill(extents, 1);
    for (int prime :
        primeFactors(Arrays.stream(free).map(it -> dims[it]).reduce(1, (a, b) -> a * b))
            .reversed()) {
      extents[0] *= prime;
      Arrays.sort(extents);
    }
    for (int i = 0; i < free.length; i++) {
      dims[free[i]] = extents[free.length - 1 - i];
    }
  }

  private static List<Integer> primeFactors(int number) {
    List<Integer> primes = new ArrayList<>();
    for (int prime = 2, rest = number; rest > 1; prime = prime > rest / prime ? rest : prime + 1) {
      for (; rest % prime == 0; rest /= prime) {
        primes.add(prime);
      }
    }
    return primes;
  }

  static void fillEvenly(int nnodes, int[] dims) {
    try {
      System.arraycopy(
          CartesianCommunicator.dimensionsFor(nnodes, dims.length == 0 ? new int[] {1} : dims),
          0,
          dims,
          0,
          dims.length);
    } catch (IllegalArgumentException e) {
      throw new MPIException(MPI.ERR_DIMS, e.getMessage(), e);
    }
  }

  @Override
  public CartComm clone() {
    return dup();
  }

  @Override
  public CartComm dup() {
    return (CartComm) super.dup();
  }

  @Override
  public CartComm iDup() {
    return (CartComm) super.iDup();
  }

  @Override
  public CartComm dupWithInfo(@Nullable Info info) {
    return (CartComm) super.dupWithInfo(info);
  }

  @Override
  public int getTopology() {
    return MPI.CART;
  }

  public CartParms getTopo() {
    return call(
        () ->
            new CartParms(
                Arrays.copyOf(grid().dimensions(), dimensionCount),
                Arrays.copyOf(grid().periodic(), dimensionCount),
                getCoords(rank())));
  }

  /** Coordinates wrap around in a periodic dimension. */
  public int getRank(int[] coords) {
    return call(
        () -> {
          int rank =
              dimensionCount == 0
                  ? 0
                  : grid().rankAt(Blocks.firstOf("coordinates", coords, dimensionCount));
          if (rank == MPI.PROC_NULL) {
            throw new MPIException(
                MPI.ERR_ARG,
                "The coordinates %s lie outside the grid %s"
                    .formatted(Arrays.toString(coords), Arrays.toString(grid().dimensions())));
          }
          return rank;
        });
  }

  public int[] getCoords(int rank) {
    return call(() -> Arrays.copyOf(grid().coordinates(rank), dimensionCount));
  }

  /** A neighbour beyond the edge is {@code MPI.PROC_NULL}. */
  public ShiftParms shift(int direction, int disp) {
    return call(
        () ->
            new ShiftParms(grid().neighbour(direction, -disp), grid().neighbour(direction, disp)));
  }

  public CartComm sub(boolean[] remainDims) {
    return sub(remainDims, CartComm::new);
  }

  /** Returns the rank that the caller would have in that grid, or {@code MPI.UNDEFINED}. */
  public int map(int[] dims, boolean[] periods) {
    return call(() -> rank() < cells(dims) ? rank() : MPI.UNDEFINED);
  }

  final <C extends CartComm> C sub(boolean[] remainDims, IntFunction<C> blank) {
    run(() -> Blocks.requireLength("flags", remainDims.length, dimensionCount));
    int kept =
        (int) IntStream.range(0, dimensionCount).filter(dimension -> remainDims[dimension]).count();
    return child(
        blank.apply(kept),
        () ->
            Optional.of(
                Waiting.join(
                    grid().subgrid(Arrays.copyOf(remainDims, grid().dimensions().length)))));
  }

  static long cells(int[] dims) {
    if (Arrays.stream(dims).anyMatch(extent -> extent < 1)) {
      throw new MPIException(
          MPI.ERR_DIMS, "Each dimension must be 1 or more, but they are " + Arrays.toString(dims));
    }
    return (long) Arrays.stream(dims).asDoubleStream().reduce(1, (a, b) -> a * b);
  }

  @Override
  Comm blank() {
    return new CartComm(dimensionCount);
  }

  @Override
  int inDegree() {
    return 2 * dimensionCount;
  }

  private CartesianCommunicator grid() {
    return (CartesianCommunicator) communicator();
  }
}
