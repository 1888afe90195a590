package io.roundhouse;

import com.google.errorprone.annotations.CheckReturnValue;
import io.roundhouse.internal.call.Binding;
import io.roundhouse.internal.call.Buffers;
import io.roundhouse.internal.call.Members;
import io.roundhouse.internal.call.NeighbourCalls;
import io.roundhouse.internal.call.Series;
import io.roundhouse.internal.memory.Joined;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.operation.CallText;
import io.roundhouse.internal.operation.Plan;
import io.roundhouse.internal.schedules.Grid;
import io.roundhouse.internal.schedules.PackedList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * Fills the ghost cells of a rank's array from its neighbours' interiors.
 *
 * <p>The array is row-major, with {@code interior[d] + 2 * ghostWidth[d]} cells in dimension d.
 * Ghosts past an edge that is not periodic stay as they are. The plan is not tied to one array, so
 * a program that swaps two arrays needs only one plan. Several exchanges may be pending. All ranks
 * must start the exchanges of one plan in the same order, but other collectives may come between
 * them in any order.
 */
public final class HaloPlan {
  private static final int MOST_DIMENSIONS = 3;
  private static final int REMEMBERED_ARRAYS = 2;

  /** Which ghosts a stencil reads. */
  public enum Stencil {
    /**
     * Only the ghosts across a face, as a five-point stencil reads them. That needs two neighbours
     * for each dimension.
     */
    STAR,
    /** Edges and corners too: 8 neighbours in two dimensions, 26 in three. */
    BOX
  }

  private record Bound(Buffer cells, Plan plan) {}

  private final Members members;
  private final int[] interior;
  private final int[] ghosts;
  private final long cellCount;
  private final Stencil stencil;
  private final List<int[]> directions;
  private final NeighbourCalls neighbours;
  private final Series series;
  private final List<Bound> remembered = new ArrayList<>();

  HaloPlan(Members members, Grid grid, int[] interior, int[] ghosts, Stencil stencil) {
    this.members = members;
    this.interior = interior;
    this.ghosts = ghosts;
    cellCount = checkedCellCount(grid, interior, ghosts);
    this.stencil = stencil;
    directions =
        (stencil == Stencil.STAR ? grid.faces() : allDirections(interior.length))
            .stream().filter(this::hasGhosts).toList();
    neighbours = new NeighbourCalls(members, grid.neighbourhood(members.rank(), directions));
    series = members.newSeries();
  }

  /**
   * Starts an exchange. Until it ends, the ghosts may not be touched, and the interior may be read
   * but not written.
   */
  @CheckReturnValue
  public synchronized Request<Void> exchange(Buffer cells) {
    Objects.requireNonNull(cells, "cells must not be null");
    remembered.removeIf(bound -> !bound.cells().span.isAlive());
    for (Bound bound : remembered) {
      if (Span.haveSameType(bound.cells().span, cells.span)
          && Span.same(bound.cells().span, cells.span)) {
        Buffers.requireWritable(cells.span);
        return series.start(bound.plan());
      }
    }
    Plan plan = bind(cells);
    if (remembered.size() == REMEMBERED_ARRAYS) {
      remembered.removeFirst();
    }
    remembered.add(new Bound(cells, plan));
    return series.start(plan);
  }

  private Plan bind(Buffer cells) {
    requireShape(cells);
    List<Span> edges = directions.stream().map(towards -> box(cells, towards, false).span).toList();
    List<Span> halos = directions.stream().map(towards -> box(cells, towards, true).span).toList();

    return Binding.ofBlocks(edges, halos)
        .plan(
            members,
            neighbours.shapeOf(edges, halos),
            CallText.Other.HALO.code(),
            stencil.ordinal(),
            PackedList.of(Arrays.stream(ghosts).asLongStream().toArray()));
  }

  private void requireShape(Buffer cells) {
    long[] extents =
        IntStream.range(0, interior.length).mapToLong(d -> interior[d] + 2L * ghosts[d]).toArray();
    if (cells.count() != cellCount) {
      throw new IllegalArgumentException(
          "The halo buffer must have %d elements, in the shape %s that includes the ghosts, but it has %d"
              .formatted(cellCount, Arrays.toString(extents), cells.count()));
    }
    if (extents.length == 2
        && extents[0] != extents[1]
        && cells.span.held() instanceof Joined rows
        && rows.hasEqualParts(extents[1])) {
      throw new IllegalArgumentException(
          "The halo's array must have %1$d rows of %2$d cells, but it has %2$d rows of %1$d"
              .formatted(extents[0], extents[1]));
    }
  }

  /** The ghosts in a direction, or the interior cells that the neighbour there needs. */
  private Buffer box(Buffer cells, int[] direction, boolean ghost) {
    Buffer box = cells;
    long lines = 1;
    long line = cellCount;
    for (int d = 0; d < interior.length; d++) {
      long width = ghosts[d];
      long extent = interior[d] + 2 * width;
      long length = direction[d] == 0 ? interior[d] : width;
      long first =
          switch (direction[d]) {
            case 0 -> width;
            case -1 -> ghost ? 0 : width;
            default -> ghost ? width + interior[d] : interior[d];
          };
      long stride = line / extent;
      box = box.strided(first * stride, lines, length * stride, line);
      lines *= length;
      line = stride;
    }
    return box;
  }

  private boolean hasGhosts(int[] direction) {
    return IntStream.range(0, ghosts.length).allMatch(d -> direction[d] == 0 || ghosts[d] > 0);
  }

  /** Every offset of -1, 0 or 1 in each dimension but all zeros, in opposite pairs. */
  private static List<int[]> allDirections(int dimensions) {
    List<int[]> directions = new ArrayList<>();
    int count = (int) Math.pow(3, dimensions);
    for (int index = 0; index < count / 2; index++) {
      int[] direction = new int[dimensions];
      for (int d = 0, rest = index; d < dimensions; d++, rest /= 3) {
        direction[d] = rest % 3 - 1;
      }
      directions.add(direction);
      directions.add(Arrays.stream(direction).map(step -> -step).toArray());
    }
    return directions;
  }

  private static long checkedCellCount(Grid grid, int[] interior, int[] ghosts) {
    int dimensions = grid.dimensionCount();
    if (dimensions > MOST_DIMENSIONS) {
      throw new IllegalArgumentException("A halo has 1 to 3 dimensions, not " + dimensions);
    }
    Buffers.requireLength("interior extents", interior.length, dimensions);
    Buffers.requireLength("ghost widths", ghosts.length, dimensions);
    long cells = 1;
    for (int d = 0; d < dimensions; d++) {
      boolean hasNeighbours = grid.dimensions()[d] > 1 || grid.periodic()[d];
      if (interior[d] < 1 || ghosts[d] < 0 || (hasNeighbours && ghosts[d] > interior[d])) {
        throw new IllegalArgumentException(
            ("Dimension %d has %d interior cells and a ghost width of %d: it needs at least one"
                    + " cell, and ghosts no wider than the interior that they copy")
                .formatted(d, interior[d], ghosts[d]));
      }
      long extent = interior[d] + 2L * ghosts[d];
      if (cells > Long.MAX_VALUE / extent) {
        throw new IllegalArgumentException(Arrays.toString(interior) + " is over 2^63 cells");
      }
      cells *= extent;
    }
    return cells;
  }
}
