package io.roundhouse.examples.wave;

/**
 * The wave equation on a lattice of springs. Each cell is tied to all 124 others in the box around
 * it, so it reads the halo's edges and corners as well as its faces.
 */
final class Stencil {
  static final int REACH = 2;

  /** In cells for each step. */
  static final double SPEED = 0.5;

  private static final int SIDE = 2 * REACH + 1;

  /** For each row of the box, how far its middle cell is from the centre in the array. */
  private final int[] offsets = new int[SIDE * SIDE];

  /** For each row, the weights of the cells that are 0, 1 and 2 from its middle. */
  private final double[][] weights = new double[SIDE * SIDE][REACH + 1];

  Stencil(int planeStride, int rowStride) {
    double total = 0;
    double spread = 0;
    for (int row = 0; row < offsets.length; row++) {
      int z = row / SIDE - REACH;
      int y = row % SIDE - REACH;
      offsets[row] = z * planeStride + y * rowStride;
      for (int x = -REACH; x <= REACH; x++) {
        int squared = x * x + y * y + z * z;
        double stiffness = squared == 0 ? 0 : 1.0 / (squared * squared);
        weights[row][Math.abs(x)] = stiffness;
        total += stiffness;
        spread += stiffness * x * x;
      }
    }
    weights[offsets.length / 2][0] = -total;
    // By Taylor's theorem the weighted sum is the Laplacian times half the spread.
    for (double[] row : weights) {
      for (int x = 0; x <= REACH; x++) {
        row[x] *= SPEED * SPEED * 2 / spread;
      }
    }
  }

  /** Replaces a run of the field one step ago with the field one step ahead. */
  void leap(double[] now, double[] other, int from, int to) {
    for (int cell = from; cell < to; cell++) {
      double pull = 0;
      for (int row = 0; row < offsets.length; row++) {
        int i = cell + offsets[row];
        double[] w = weights[row];
        pull += w[0] * now[i] + w[1] * (now[i - 1] + now[i + 1]) + w[2] * (now[i - 2] + now[i + 2]);
      }
      other[cell] = 2 * now[cell] - other[cell] + pull;
    }
  }
}
