package io.roundhouse.examples.nas;

import static java.util.Locale.ROOT;

import io.roundhouse.Communicator;
import io.roundhouse.Reduction;
import io.roundhouse.examples.Exchange;
import io.roundhouse.examples.nas.NasCommand.Answer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Estimates an eigenvalue, zeta, by inverse iteration. Each step solves A z = x by conjugate
 * gradients. A rank holds some rows of the matrix, and the same rows of every vector.
 */
final class CgSolver implements NasCommand.Solver {
  private static final int STEPS = 15;
  private static final int GRADIENT_STEPS = 25;
  private static final double TOLERANCE = 1e-10;

  /** What {@link RandomMatrix} needs, and the published zeta. */
  record Problem(int order, int randomEntries, double shift, double zeta) {}

  private final Communicator world;
  private final Problem problem;
  private final DistributedMatrix matrix;

  CgSolver(Communicator world, Exchange exchange, Problem problem) {
    this.world = world;
    this.problem = problem;
    matrix = new DistributedMatrix(world, exchange, problem);
  }

  @Override
  public String problem() {
    return "a sparse matrix of order " + problem.order();
  }

  @Override
  public Answer solve() {
    double[] x = new double[matrix.ownRows()];
    Arrays.fill(x, 1);
    double zeta = 0;
    List<String> lines = new ArrayList<>();
    for (int step = 1; step <= STEPS; step++) {
      double[] z = conjugateGradients(x);
      zeta = problem.shift() + 1 / dot(x, z);
      lines.add(
          String.format(ROOT, "step %d: residual %.3e, zeta %.13f", step, residual(z, x), zeta));
      double length = Math.sqrt(dot(z, z));
      Arrays.setAll(x, i -> z[i] / length);
    }
    return new Answer(
        lines, String.valueOf(problem.zeta()), Math.abs(zeta - problem.zeta()), TOLERANCE);
  }

  private double[] conjugateGradients(double[] x) {
    double[] z = new double[x.length];
    double[] product = new double[x.length];
    double[] residual = x.clone();
    double[] direction = x.clone();
    double squared = dot(residual, residual);
    for (int step = 0; step < GRADIENT_STEPS; step++) {
      matrix.multiply(direction, product);
      double distance = squared / dot(direction, product);
      combine(z, z, distance, direction);
      combine(residual, residual, -distance, product);
      double previous = squared;
      squared = dot(residual, residual);
      combine(direction, residual, squared / previous, direction);
    }
    return z;
  }

  /** The length of x − A z. */
  private double residual(double[] z, double[] x) {
    double[] difference = new double[x.length];
    matrix.multiply(z, difference);
    combine(difference, x, -1, difference);
    return Math.sqrt(dot(difference, difference));
  }

  private double dot(double[] a, double[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += a[i] * b[i];
    }
    return world.allreduce(sum, Reduction.SUM).join();
  }

  private static void combine(double[] result, double[] a, double factor, double[] b) {
    for (int i = 0; i < result.length; i++) {
      result[i] = a[i] + factor * b[i];
    }
  }
}
