package io.roundhouse.examples.heat;

import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.HaloPlan;
import io.roundhouse.Request;
import io.roundhouse.examples.Exchange;
import io.roundhouse.examples.heat.ProcessGrid.Area;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * One rank's part of the plate. Its cells run from (1, 1) to (width, height). Around them lies a
 * halo, one cell wide, that holds the neighbours' edges. At the plate's edge the halo stays cold.
 */
final class Tile {
  private static final double DIFFUSION = 0.2;

  private static final int GATHER_TAG = 0;

  private final Communicator world;
  private final ProcessGrid grid;
  private final Area area;
  private final int width;
  private final int height;
  private final int stride;
  private final HaloPlan halo;
  private double[] cells;
  private double[] spare;

  Tile(Communicator world, ProcessGrid grid, Plate plate) {
    this.world = world;
    this.grid = grid;
    area = grid.area(world.rank());
    width = area.width();
    height = area.height();
    stride = width + 2;
    halo =
        world
            .cartesian(new int[] {grid.down(), grid.across()}, new boolean[2])
            .join()
            .halo(new int[] {height, width}, 1, HaloPlan.Stencil.STAR);
    cells = new double[stride * (height + 2)];
    Arrays.fill(cells, Plate.COLD);
    for (int y = 1; y <= height; y++) {
      for (int x = 1; x <= width; x++) {
        cells[index(x, y)] = plate.temperature(area.left() + x - 1, area.top() + y - 1);
      }
    }
    spare = cells.clone();
  }

  /**
   * One time step, which returns the most that a cell changed. The interior needs no halo, so it is
   * computed while the halos travel.
   */
  double step(Exchange exchange) {
    Request<?> halos = exchange.start(this::exchangeHalos);
    double interior = diffuse(2, width - 1, 2, height - 1);
    halos.join();
    double rows = Math.max(diffuse(1, width, 1, 1), diffuse(1, width, height, height));
    double columns = Math.max(diffuse(1, 1, 2, height - 1), diffuse(width, width, 2, height - 1));

    double[] previous = cells;
    cells = spare;
    spare = previous;
    return Math.max(interior, Math.max(rows, columns));
  }

  Request<Void> exchangeHalos() {
    return halo.exchange(Buffer.of(cells));
  }

  /** Measures each row while it is still in the cache, which a pass of its own could not. */
  private double diffuse(int firstX, int lastX, int firstY, int lastY) {
    double largest = 0;
    for (int y = firstY; y <= lastY; y++) {
      int from = index(firstX, y);
      int to = index(lastX, y) + 1;
      diffuseRun(cells, spare, from, to, stride);
      largest = Math.max(largest, largestDifference(cells, spare, from, to));
    }
    return largest;
  }

  private static void diffuseRun(double[] now, double[] next, int from, int to, int stride) {
    for (int i = from; i < to; i++) {
      double around = now[i - 1] + now[i + 1] + now[i - stride] + now[i + stride];
      next[i] = now[i] + DIFFUSION * (around - 4 * now[i]);
    }
  }

  private static double largestDifference(double[] a, double[] b, int from, int to) {
    double largest = 0;
    for (int i = from; i < to; i++) {
      largest = Math.max(largest, Math.abs(a[i] - b[i]));
    }
    return largest;
  }

  /** The XOR of a hash of each cell's place and bits, so the order of cells does not matter. */
  long checksum() {
    long checksum = 0;
    for (int y = 1; y <= height; y++) {
      for (int x = 1; x <= width; x++) {
        long place = (area.top() + y - 1L) * grid.width() + area.left() + x;
        checksum ^= mix(mix(place) + Double.doubleToLongBits(cells[index(x, y)]));
      }
    }
    return checksum;
  }

  /** The whole plate, row by row, on rank 0. The other ranks get an empty array. */
  double[] gather() {
    List<Request<?>> transfers = new ArrayList<>();
    double[] plate = new double[world.rank() == 0 ? grid.width() * grid.height() : 0];
    for (int rank = 0; world.rank() == 0 && rank < world.size(); rank++) {
      Area part = grid.area(rank);
      int corner = part.top() * grid.width() + part.left();
      Buffer place = Buffer.of(plate).strided(corner, part.height(), part.width(), grid.width());
      transfers.add(world.receive(place, rank, GATHER_TAG));
    }
    Buffer own = Buffer.of(cells).strided(index(1, 1), height, width, stride);
    transfers.add(world.send(own, 0, GATHER_TAG));
    Request.all(transfers).join();
    return plate;
  }

  private int index(int x, int y) {
    return y * stride + x;
  }

  /** The finaliser of SplitMix64. */
  private static long mix(long bits) {
    bits = (bits ^ (bits >>> 30)) * 0xbf58476d1ce4e5b9L;
    bits = (bits ^ (bits >>> 27)) * 0x94d049bb133111ebL;
    return bits ^ (bits >>> 31);
  }
}
