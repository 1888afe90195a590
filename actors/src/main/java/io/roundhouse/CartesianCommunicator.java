package io.roundhouse;

import com.google.errorprone.annotations.CheckReturnValue;
import io.roundhouse.internal.call.Buffers;
import io.roundhouse.internal.call.Derivations;
import io.roundhouse.internal.call.Members;
import io.roundhouse.internal.schedules.Grid;
import io.roundhouse.internal.schedules.Neighbourhood;
import java.util.Arrays;
import java.util.Objects;

/**
 * A communicator whose ranks form a grid, in row-major order: the last coordinate changes fastest.
 *
 * <p>In the neighbour collectives, blocks 2d and 2d + 1 belong to the neighbours one step back and
 * one step forward in dimension d. What is sent forward arrives in the peer's block for "back",
 * also where both neighbours are the same rank. Past an edge that is not periodic, a block is
 * skipped.
 */
public final class CartesianCommunicator extends Communicator {
  private final Grid grid;

  CartesianCommunicator(Members members, Grid grid) {
    super(members, grid.neighbourhood(members.rank(), grid.faces()));
    this.grid = grid;
  }

  /**
   * Returns the dimensions that {@link Communicator#cartesian} would choose for this number of
   * ranks. For 12 ranks, {@code {0, 0}} gives {@code {4, 3}}.
   *
   * @param wanted 0 for each dimension that is to be chosen
   */
  public static int[] dimensionsFor(int ranks, int... wanted) {
    if (ranks < 1) {
      throw new IllegalArgumentException("A grid needs at least 1 rank, not " + ranks);
    }
    return Grid.of(ranks, wanted, new boolean[wanted.length]).dimensions();
  }

  /** Returns the number of ranks in each dimension. */
  public int[] dimensions() {
    return grid.dimensions();
  }

  /** Returns whether each dimension wraps around. */
  public boolean[] periodic() {
    return grid.periodic();
  }

  /** Returns this rank's coordinates. */
  public int[] coordinates() {
    return grid.coordinates(rank());
  }

  /** Returns a rank's coordinates. */
  public int[] coordinates(int rank) {
    members.requireRank("rank", rank);
    return grid.coordinates(rank);
  }

  /**
   * Returns the rank at these coordinates. In a periodic dimension they wrap around. Past any other
   * edge, the result is {@link #NO_RANK}.
   */
  public int rankAt(int... coordinates) {
    Buffers.requireLength(
        "coordinates",
        Objects.requireNonNull(coordinates, "coordinates must not be null").length,
        grid.dimensionCount());
    return shifted(0, coordinates);
  }

  /**
   * Returns the rank that lies this many steps away along a dimension: 1 is the next rank, and -1
   * the previous one. Past an edge that is not periodic, the result is {@link #NO_RANK}.
   */
  public int neighbour(int dimension, int steps) {
    if (dimension < 0 || dimension >= grid.dimensionCount()) {
      throw new IllegalArgumentException(
          "The grid %s has no dimension %d".formatted(Arrays.toString(dimensions()), dimension));
    }
    return shifted(rank(), grid.along(dimension, steps));
  }

  /**
   * Makes a grid of the ranks that differ from this one only in the kept dimensions. In two
   * dimensions, {@code {false, true}} yields this rank's row, and {@code {true, false}} its column.
   * It is a collective.
   */
  @CheckReturnValue
  public Request<CartesianCommunicator> subgrid(boolean[] keep) {
    Grid kept = grid.keeping(Objects.requireNonNull(keep, "keep must not be null"));
    return new Derivations(members)
        .subgrid(grid, keep, line -> new CartesianCommunicator(line, kept));
  }

  /** Plans a halo exchange with the same ghost width in every dimension. */
  public HaloPlan halo(int[] interior, int ghostWidth, HaloPlan.Stencil stencil) {
    int[] widths = new int[Objects.requireNonNull(interior, "interior must not be null").length];
    Arrays.fill(widths, ghostWidth);
    return halo(interior, widths, stencil);
  }

  /**
   * Plans a halo exchange on a grid of one to three dimensions. Planning sends nothing, but all
   * ranks must make their plans on a communicator in the same order.
   *
   * @param interior this rank's cells in each dimension, without ghosts; neighbours must agree on
   *     the faces that they share
   * @param ghostWidths the same on all ranks; from 0 to the interior's extent, or more in a
   *     dimension without neighbours
   */
  public HaloPlan halo(int[] interior, int[] ghostWidths, HaloPlan.Stencil stencil) {
    return new HaloPlan(
        members,
        grid,
        Objects.requireNonNull(interior, "interior must not be null").clone(),
        Objects.requireNonNull(ghostWidths, "ghostWidths must not be null").clone(),
        Objects.requireNonNull(stencil, "stencil must not be null"));
  }

  @Override
  Communicator withMembers(Members same) {
    return new CartesianCommunicator(same, grid);
  }

  private int shifted(int from, int[] offset) {
    int rank = grid.shifted(from, offset);
    return rank == Neighbourhood.NONE ? NO_RANK : rank;
  }
}
