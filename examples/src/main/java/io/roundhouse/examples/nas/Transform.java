package io.roundhouse.examples.nas;

import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.Request;
import io.roundhouse.examples.Exchange;
import io.roundhouse.toolkit.Domain;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import org.jtransforms.fft.DoubleFFT_1D;

/**
 * A 3-D Fourier transform of complex numbers. A field is cut along z and a spectrum along y, so
 * that each axis is whole in one of them. The planes go in batches, which travel during the
 * arithmetic.
 */
final class Transform {
  /** Columns are copied out in groups, so that whole cache lines are used. */
  private static final int GROUP = 8;

  /** One batch of a field, and the same planes of a spectrum. */
  final Domain byZ;

  final Domain byY;
  final int batches;
  private final int[] sides;
  private final DoubleFFT_1D[] lines;
  private final Exchange exchange;

  Transform(Communicator world, Exchange exchange, int nz, int ny, int nx) {
    this.exchange = exchange;
    batches = Integer.highestOneBit(Math.clamp(nz / world.size() / 4, 1, 8));
    Domain.Builder batch = Domain.shape(nz / batches, ny, nx).components(2).undivided(2);
    byZ = batch.undivided(1).divide(world).join();
    byY = batch.undivided(0).divide(world).join();
    sides = new int[] {nz, ny, nx};
    lines = new DoubleFFT_1D[] {new DoubleFFT_1D(nz), new DoubleFFT_1D(ny), new DoubleFFT_1D(nx)};
  }

  /**
   * The field, which is spoilt, has an array for each batch. {@code fill} writes one before use.
   */
  void forward(IntConsumer fill, double[][] field, double[] spectrum) {
    List<Request<Void>> moves = new ArrayList<>();
    for (int batch = 0; batch < batches; batch++) {
      fill.accept(batch);
      along(1, field[batch], byZ.stride(1), false);
      along(2, field[batch], 2, false);
      moves.add(move(byZ, Buffer.of(field[batch]), byY, part(spectrum, batch)));
    }
    Request.all(moves).join();
    along(0, spectrum, byY.stride(0), false);
  }

  /** Spoils the spectrum, and does not scale the field. */
  void inverse(double[] spectrum, double[][] field) {
    along(0, spectrum, byY.stride(0), true);
    List<Request<Void>> moves = new ArrayList<>();
    for (int batch = 0; batch < batches; batch++) {
      moves.add(move(byY, part(spectrum, batch), byZ, Buffer.of(field[batch])));
    }
    for (int batch = 0; batch < batches; batch++) {
      moves.get(batch).join();
      along(2, field[batch], 2, true);
      along(1, field[batch], byZ.stride(1), true);
    }
  }

  private Request<Void> move(Domain from, Buffer cells, Domain to, Buffer into) {
    return exchange.start(() -> from.redistribute(cells, to, into));
  }

  private Buffer part(double[] spectrum, int batch) {
    return Buffer.of(spectrum).slice((long) batch * byY.length(), byY.length());
  }

  /** Transforms all lines along an axis, on which neighbours are {@code stride} apart. */
  private void along(int axis, double[] values, int stride, boolean isInverse) {
    double[][] columns = new double[GROUP][2 * sides[axis]];
    for (int start = 0; start < values.length; start += sides[axis] * stride) {
      if (axis == 2) {
        transform(lines[axis], values, start, isInverse);
      }
      for (int corner = start; axis < 2 && corner < start + stride; corner += 2 * GROUP) {
        transformGroup(lines[axis], columns, values, corner, stride, isInverse);
      }
    }
  }

  /** JTransforms keeps transforms as short as these on the calling thread. */
  private static void transform(DoubleFFT_1D line, double[] values, int start, boolean isInverse) {
    if (isInverse) {
      line.complexInverse(values, start, /* scale= */ false);
    } else {
      line.complexForward(values, start);
    }
  }

  private static void transformGroup(
      DoubleFFT_1D line,
      double[][] columns,
      double[] values,
      int corner,
      int stride,
      boolean isInverse) {
    for (int row = 0, at = corner; row < columns[0].length; row += 2, at += stride) {
      for (int column = 0; column < GROUP; column++) {
        columns[column][row] = values[at + 2 * column];
        columns[column][row + 1] = values[at + 2 * column + 1];
      }
    }
    for (double[] column : columns) {
      transform(line, column, 0, isInverse);
    }
    for (int row = 0, at = corner; row < columns[0].length; row += 2, at += stride) {
      for (int column = 0; column < GROUP; column++) {
        values[at + 2 * column] = columns[column][row];
        values[at + 2 * column + 1] = columns[column][row + 1];
      }
    }
  }
}
