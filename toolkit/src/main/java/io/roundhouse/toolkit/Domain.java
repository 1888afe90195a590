package io.roundhouse.toolkit;

import com.google.errorprone.annotations.CheckReturnValue;
import io.roundhouse.Buffer;
import io.roundhouse.CartesianCommunicator;
import io.roundhouse.CollectiveMismatchException;
import io.roundhouse.Communicator;
import io.roundhouse.HaloPlan;
import io.roundhouse.Reduction;
import io.roundhouse.Request;
import io.roundhouse.RoundhouseException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * A grid of one to three axes that is divided among the ranks. Each rank owns a box of cells, and
 * keeps them in its own arrays, inside a layer of <i>ghosts</i>: copies of its neighbours' cells.
 *
 * {@snippet :
 * Domain domain = Domain.shape(400, 300).ghosts(1).divide(world).join();
 * double[] cells = new double[domain.length()];
 * Request<Void> ghosts = domain.exchange(Buffer.of(cells), HaloPlan.Stencil.STAR);
 * update(domain.core());
 * ghosts.join();
 * domain.shell().forEach(this::update);
 * domain.write(Path.of("step-1.npy"), Buffer.of(cells)).join();
 * }
 *
 * <p>A domain holds no cells, so one serves any number of arrays of any type. The methods that
 * return a request are collectives: all ranks call them in the same order, and leave their buffers
 * alone until they have ended. Only {@link #exchange} changes ghosts.
 */
@CheckReturnValue
public final class Domain implements AutoCloseable {
  /** What {@link #forEachRow} does with a row. */
  @FunctionalInterface
  public interface RowAction {
    /** Takes the array's elements from {@code from} up to, but without, {@code to}. */
    void accept(int from, int to);
  }

  /** What {@link #forEachCell} does with a cell. */
  @FunctionalInterface
  public interface CellAction {
    /**
     * Takes one cell.
     *
     * @param position its coordinates in the whole grid; the array is used again, so only read it
     * @param index that of its first component in this rank's array
     */
    void accept(long[] position, int index);
  }

  private final Builder description;
  private final Division division;
  private final CartesianCommunicator grid;
  private final CartesianCommunicator ranks;
  private final GridFiles files;
  private final LocalArray local;
  private final Region held;
  private final Map<HaloPlan.Stencil, HaloPlan> halos = new EnumMap<>(HaloPlan.Stencil.class);

  /** The program gets the {@code grid}, and the domain talks among the {@code ranks}. */
  private Domain(
      Builder description,
      Division division,
      CartesianCommunicator grid,
      CartesianCommunicator ranks,
      GridFiles files) {
    this.description = description;
    this.division = division;
    this.grid = grid;
    this.ranks = ranks;
    this.files = files;
    Region own = division.owned(grid.rank());
    int[] extent = IntStream.range(0, axes()).map(axis -> (int) own.extent(axis)).toArray();
    local = new LocalArray(extent, description.ghosts, description.components);
    held = division.withGhosts(grid.rank(), description.ghosts);

    // To a halo, the components only lengthen the last axis.
    int[] interior = extent.clone();
    int[] widths = new int[axes()];
    Arrays.fill(widths, description.ghosts);
    interior[axes() - 1] *= description.components;
    widths[axes() - 1] *= description.components;
    for (HaloPlan.Stencil stencil : HaloPlan.Stencil.values()) {
      halos.put(stencil, ranks.halo(interior, widths, stencil));
    }
  }

  /**
   * {@return the description of a grid with so many cells along each axis} The last axis changes
   * fastest in memory. No axis wraps around, there are no ghosts, and a cell has one component.
   *
   * @throws IllegalArgumentException unless there are one to three axes, each with a cell
   */
  public static Builder shape(long... cells) {
    if (cells.length < 1 || cells.length > 3 || Arrays.stream(cells).anyMatch(count -> count < 1)) {
      throw new IllegalArgumentException(
          "A domain has one to three axes, each with at least one cell, not the shape "
              + Arrays.toString(cells));
    }
    return new Builder(cells.clone(), new boolean[cells.length], new boolean[cells.length], 0, 1);
  }

  /**
   * {@return the shape of the array in a NumPy file} Several components are its last axis. Only the
   * calling rank reads the file.
   *
   * @throws RoundhouseException if the file cannot be read, or is not an array of numbers
   */
  public static long[] shapeOf(Path file) {
    return GridFiles.shapeOf(Objects.requireNonNull(file, "file must not be null"));
  }

  /** {@return the coordinates in the whole grid of this rank's first own cell} */
  public long[] offset() {
    return Arrays.copyOf(division.owned(grid.rank()).from(), axes());
  }

  /** {@return how many cells this rank owns along each axis} */
  public int[] extent() {
    return local.extent.clone();
  }

  /** {@return the grid of ranks, for the program's own messages} They keep their numbers. */
  public CartesianCommunicator grid() {
    return grid;
  }

  /** {@return the length of this rank's arrays, with their ghosts and components} */
  public int length() {
    return local.length;
  }

  /**
   * {@return where a cell's first component is in this rank's arrays} Own cells count from 0 along
   * each axis, so a ghost may be at −1.
   *
   * @throws IllegalArgumentException if the cell is neither an own one nor a ghost
   */
  public int index(int... cell) {
    return local.index(cell);
  }

  /** {@return how far apart neighbours along an axis are in this rank's arrays} */
  public int stride(int axis) {
    return local.strides[description.requireAxis(axis)];
  }

  /** {@return the own cells whose stencil reaches no ghost} The box may be empty. */
  public Box core() {
    return local.core();
  }

  /** {@return the own cells outside the {@link #core}, in boxes that do not overlap} */
  public List<Box> shell() {
    return local.shell();
  }

  /**
   * Passes each of a box's rows along the last axis to the action, as a range of this rank's
   * arrays. A loop over such a range is what the JIT compiles best.
   */
  public void forEachRow(Box box, RowAction action) {
    local.forEachRow(box, action);
  }

  /** Passes each own cell to the action, in row-major order. */
  public void forEachCell(CellAction action) {
    local.forEachCell(offset(), action);
  }

  /**
   * Fills the ghosts from the neighbours' cells. Ghosts past an edge that does not wrap around stay
   * as they are. Until it ends, the own cells may be read but not written.
   */
  public Request<Void> exchange(Buffer cells, HaloPlan.Stencil stencil) {
    HaloPlan halo = Objects.requireNonNull(halos.get(stencil), "stencil must not be null");
    return halo.exchange(cells);
  }

  /**
   * Collects the whole grid, without ghosts, in the root's {@code whole}. The other ranks pass
   * {@link Buffer#empty()} for that.
   */
  public Request<Void> gather(Buffer cells, Buffer whole, int root) {
    return spread(cells, "cells").moveTo(onRoot(whole, root), ranks);
  }

  /** The reverse of {@link #gather}: gives each rank its cells of the root's {@code whole}. */
  public Request<Void> scatter(Buffer whole, Buffer cells, int root) {
    return onRoot(whole, root).moveTo(spread(cells, "cells"), ranks);
  }

  /**
   * Copies the cells into an array of another domain, as the transposition of an FFT does.
   *
   * @param target has the same shape, components and ranks, but may differ in all else
   * @param into does not overlap {@code cells}
   */
  public Request<Void> redistribute(Buffer cells, Domain target, Buffer into) {
    Builder other = Objects.requireNonNull(target, "target must not be null").description;
    if (!Arrays.equals(description.shape, other.shape)
        || description.components != other.components) {
      throw new IllegalArgumentException(
          "Cannot redistribute between different grids: " + description + " and " + other);
    }
    if (ranks.size() != target.ranks.size()
        || IntStream.range(0, ranks.size())
            .anyMatch(rank -> ranks.worldRank(rank) != target.ranks.worldRank(rank))) {
      throw new IllegalArgumentException(
          "Cannot redistribute to a domain of other ranks: " + grid + " and " + target.grid);
    }
    return spread(cells, "cells").moveTo(target.spread(into, "into"), ranks);
  }

  /**
   * Saves the whole grid as one NumPy {@code .npy} file, in which several components are a last
   * axis. Rank 0 writes it, a few megabytes at a time, so only that rank's path counts. Whenever
   * the job is killed or the disk is full, the path has either its old file or the whole new one.
   *
   * <p>A domain's reads and writes run one after another, on a thread of their own. If the file
   * cannot be written, the request fails on all ranks. It takes no {@link Request#orTimeout}.
   *
   * @throws IllegalArgumentException for {@code BFLOAT16}, which NumPy does not have
   */
  public Request<Void> write(Path file, Buffer cells) {
    return files.write(
        Objects.requireNonNull(file, "file must not be null"), spread(cells, "cells"));
  }

  /**
   * Fills the own cells from a NumPy {@code .npy} file, which rank 0 reads. It may have either byte
   * order, and C or Fortran order. If it has another shape or type, or is cut short, the request
   * fails on all ranks before any cell has changed. In all else it is like {@link #write}.
   */
  public Request<Void> read(Path file, Buffer cells) {
    return files.read(
        Objects.requireNonNull(file, "file must not be null"), spread(cells, "cells"));
  }

  /** Frees its communicators on this rank, also the {@link #grid}. Pending operations go on. */
  @Override
  public void close() {
    grid.close();
    ranks.close();
    files.close();
  }

  @Override
  public String toString() {
    return description + ", on " + Arrays.toString(grid.dimensions()) + " ranks";
  }

  private int axes() {
    return description.shape.length;
  }

  private Spread spread(Buffer cells, String name) {
    return new Spread(division::owned, held, cells).checked(name);
  }

  private Spread onRoot(Buffer whole, int root) {
    if (root < 0 || root >= ranks.size()) {
      throw new IllegalArgumentException(
          "The root is %d, but the domain has the ranks 0 to %d".formatted(root, ranks.size() - 1));
    }
    Spread spread = Spread.onOneRank(root, division.whole(), whole);
    return ranks.rank() == root ? spread.checked("whole") : spread;
  }

  /** A grid before it is divided. It is immutable: each method returns a changed copy. */
  public static final class Builder {
    private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

    private final long[] shape;
    private final boolean[] periodic;
    private final boolean[] undivided;
    private final int ghosts;
    private final int components;

    private Builder(
        long[] shape, boolean[] periodic, boolean[] undivided, int ghosts, int components) {
      this.shape = shape;
      this.periodic = periodic;
      this.undivided = undivided;
      this.ghosts = ghosts;
      this.components = components;
    }

    /**
     * {@return a grid that wraps around along the axes that are true} Give a flag for each axis.
     */
    public Builder periodic(boolean... wraps) {
      if (wraps.length != shape.length) {
        throw new IllegalArgumentException(
            "periodic() needs a flag for each of the %d axes, not %d"
                .formatted(shape.length, wraps.length));
      }
      return new Builder(shape, wraps.clone(), undivided, ghosts, components);
    }

    /** {@return a grid with so many layers of ghosts on each side of a rank's cells} */
    public Builder ghosts(int width) {
      if (width < 0) {
        throw new IllegalArgumentException("The ghosts' width must be 0 or more, not " + width);
      }
      return new Builder(shape, periodic, undivided, width, components);
    }

    /** {@return a grid with so many values in each cell} They lie side by side in memory. */
    public Builder components(int count) {
      if (count < 1) {
        throw new IllegalArgumentException("A cell has at least one component, not " + count);
      }
      return new Builder(shape, periodic, undivided, ghosts, count);
    }

    /** {@return a grid in which this axis too is whole on every rank} */
    public Builder undivided(int axis) {
      boolean[] kept = undivided.clone();
      kept[requireAxis(axis)] = true;
      return new Builder(shape, periodic, kept, ghosts, components);
    }

    /**
     * Divides the grid so that the cuts have the least surface. The ranks' extents along an axis
     * differ by at most one. It is a collective.
     *
     * @throws IllegalArgumentException if no division gives each rank a cell, and as many as its
     *     neighbours need for their ghosts; or if a rank's cells would not fit an array
     */
    public Request<Domain> divide(Communicator among) {
      Division division =
          divisionFor(Objects.requireNonNull(among, "among must not be null").size());
      long digest = toString().hashCode();
      long[] extremes = {digest, -digest};
      Request<Void> compared = among.allreduce(Buffer.of(extremes), Reduction.MAX);
      Request<CartesianCommunicator> grid = among.cartesian(division.parts(), periodic);
      Request<CartesianCommunicator> ranks = among.cartesian(division.parts(), periodic);
      Request<Communicator> filing = among.duplicate();
      return Request.all(List.of(compared, grid, ranks, filing))
          .thenApply(
              _ -> {
                Domain domain =
                    new Domain(
                        this,
                        division,
                        grid.join(),
                        ranks.join(),
                        new GridFiles(filing, division.whole()));
                if (extremes[0] != -extremes[1]) {
                  domain.close();
                  throw new CollectiveMismatchException(
                      "divide() on %s failed: the ranks describe different grids, and this one has %s"
                          .formatted(among, this));
                }
                return domain;
              });
    }

    @Override
    public String toString() {
      return Region.whole(shape).shape()
          + " cells"
          + (components == 1 ? "" : " of " + components + " components")
          + (ghosts == 0 ? "" : ", ghosts of width " + ghosts)
          + listed(", periodic axes ", periodic)
          + listed(", undivided axes ", undivided);
    }

    private Division divisionFor(int ranks) {
      long[] mostParts = new long[shape.length];
      for (int axis = 0; axis < shape.length; axis++) {
        if (periodic[axis] && shape[axis] < ghosts) {
          throw refusal(ranks, "axis " + axis + " wraps around, but has fewer cells than ghosts");
        }
        mostParts[axis] = undivided[axis] ? 1 : Math.max(1, shape[axis] / Math.max(1, ghosts));
      }
      long[] elements = Arrays.copyOf(shape, shape.length + 1);
      elements[shape.length] = components;
      Region whole = Region.whole(components == 1 ? shape : elements);
      try {
        Division division =
            Division.best(whole, ranks, mostParts)
                .orElseThrow(
                    () ->
                        refusal(
                            ranks,
                            "it has too few cells. Each rank needs %d along each divided axis, so the grid of ranks can be at most %s, and no such grid has %d ranks"
                                .formatted(
                                    Math.max(1, ghosts), Region.whole(mostParts).shape(), ranks)));
        if (division.withGhosts(0, ghosts).elements() <= LONGEST_ARRAY) {
          return division;
        }
      } catch (ArithmeticException e) {
        throw refusal(ranks, "it has more than 2^63 elements");
      }
      throw refusal(ranks, "a rank's array would have more than " + LONGEST_ARRAY + " elements");
    }

    private IllegalArgumentException refusal(int ranks, String reason) {
      return new IllegalArgumentException(
          "Cannot divide a grid among %d ranks (%s): %s".formatted(ranks, this, reason));
    }

    private int requireAxis(int axis) {
      if (axis < 0 || axis >= shape.length) {
        throw new IllegalArgumentException(
            "The grid has the axes 0 to %d, but not %d".formatted(shape.length - 1, axis));
      }
      return axis;
    }

    private static String listed(String label, boolean[] flags) {
      List<Integer> axes =
          IntStream.range(0, flags.length).filter(axis -> flags[axis]).boxed().toList();
      return axes.isEmpty() ? "" : label + axes;
    }
  }
}
