package io.roundhouse.examples.nas;

import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.examples.nas.FftSolver.Problem;
import org.jtransforms.fft.DoubleFFT_1D;

/**
 * One rank's planes of a box of complex numbers that is cut along z or y. In a plane, rows run
 * along x, and columns along the other uncut axis. However it is cut, x varies fastest in memory
 * and z slowest, and each real part is followed by its imaginary part.
 */
final class Slab {
  /** Columns are copied out in groups, so that whole cache lines are used. */
  private static final int GROUP = 8;

  enum Cut {
    Y,
    Z
  }

  enum Direction {
    FORWARD,
    INVERSE;

    /** JTransforms keeps transforms as short as these on the calling thread. */
    private void apply(DoubleFFT_1D transform, double[] values, int start) {
      if (this == FORWARD) {
        transform.complexForward(values, start);
      } else {
        transform.complexInverse(values, start, /* scale= */ false);
      }
    }
  }

  final double[] values;
  private final Cut cut;
  private final int ranks;
  private final Range allPlanes;
  private final Range ownPlanes;
  private final int rows;
  private final int rowLength;
  private final int rowStride;
  private final int planeStride;
  private final DoubleFFT_1D rowTransform;
  private final DoubleFFT_1D columnTransform;
  private final double[][] columns;

  Slab(Problem box, Cut cut, Communicator world) {
    this.cut = cut;
    ranks = world.size();
    allPlanes = Range.upTo(cut == Cut.Z ? box.nz() : box.ny());
    ownPlanes = allPlanes.part(world.rank(), ranks);
    rows = cut == Cut.Z ? box.ny() : box.nz();
    rowLength = 2 * box.nx();
    rowStride = cut == Cut.Z ? rowLength : ownPlanes.size() * rowLength;
    planeStride = cut == Cut.Z ? rows * rowLength : rowLength;
    values = new double[ownPlanes.size() * rows * rowLength];
    rowTransform = new DoubleFFT_1D(box.nx());
    columnTransform = new DoubleFFT_1D(rows);
    columns = new double[GROUP][2 * rows];
  }

  Range planesOf(int rank) {
    return allPlanes.part(rank, ranks);
  }

  /** Where the real part of one of this rank's points is. */
  int index(int x, int y, int z) {
    return 2 * x + (cut == Cut.Z ? start(z, y) : start(y, z));
  }

  /** A view of some rows of some of this rank's planes. */
  Buffer block(Range planes, Range someRows) {
    Buffer all = Buffer.of(values);
    if (planes.size() == 0 || someRows.size() == 0) {
      return all.slice(0, 0);
    }
    int corner = start(planes.from(), someRows.from());
    return cut == Cut.Z
        ? all.strided(corner, planes.size(), (long) someRows.size() * rowLength, planeStride)
        : all.strided(corner, someRows.size(), (long) planes.size() * rowLength, rowStride);
  }

  /** Transforms these rows of every plane. */
  void transformRows(Direction direction, Range someRows) {
    for (int plane = ownPlanes.from(); plane < ownPlanes.to(); plane++) {
      for (int row = someRows.from(); row < someRows.to(); row++) {
        direction.apply(rowTransform, values, start(plane, row));
      }
    }
  }

  void transformColumns(Direction direction, int plane) {
    for (int offset = 0; offset < rowLength; offset += 2 * GROUP) {
      int corner = start(plane, 0) + offset;
      loadColumns(corner);
      for (double[] column : columns) {
        direction.apply(columnTransform, column, 0);
      }
      storeColumns(corner);
    }
  }

  private void loadColumns(int corner) {
    for (int row = 0, at = corner; row < rows; row++, at += rowStride) {
      for (int column = 0; column < GROUP; column++) {
        columns[column][2 * row] = values[at + 2 * column];
        columns[column][2 * row + 1] = values[at + 2 * column + 1];
      }
    }
  }

  private void storeColumns(int corner) {
    for (int row = 0, at = corner; row < rows; row++, at += rowStride) {
      for (int column = 0; column < GROUP; column++) {
        values[at + 2 * column] = columns[column][2 * row];
        values[at + 2 * column + 1] = columns[column][2 * row + 1];
      }
    }
  }

  private int start(int plane, int row) {
    return (plane - ownPlanes.from()) * planeStride + row * rowStride;
  }
}
