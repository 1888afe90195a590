package io.roundhouse.examples.nas;

import static java.util.Locale.ROOT;

import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.Reduction;
import io.roundhouse.examples.Exchange;
import io.roundhouse.examples.nas.NasCommand.Answer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Diffuses a random complex field in a periodic box. The field is transformed once. Each time step
 * then damps that spectrum, transforms it back, and sums 1,024 points as a checksum.
 */
final class FftSolver implements NasCommand.Solver {
  private static final int STEPS = 6;
  private static final int SAMPLES = 1024;
  private static final double DIFFUSIVITY = 1e-6;
  private static final double RELATIVE_TOLERANCE = 1e-12;

  /** The box, and the published checksum of the last step. */
  record Problem(int nx, int ny, int nz, double real, double imaginary) {}

  private final Communicator world;
  private final Problem problem;
  private final Transform transform;
  private final double[][] field;
  private final double[] spectrum;
  private final double[] damped;

  FftSolver(Communicator world, Exchange exchange, Problem problem) {
    this.world = world;
    this.problem = problem;
    transform = new Transform(world, exchange, problem.nz(), problem.ny(), problem.nx());
    field = new double[transform.batches][transform.byZ.length()];
    spectrum = new double[transform.batches * transform.byY.length()];
    damped = new double[spectrum.length];
  }

  @Override
  public String problem() {
    return problem.nx() + " x " + problem.ny() + " x " + problem.nz() + " points";
  }

  @Override
  public Answer solve() {
    transform.forward(this::randomise, field, spectrum);
    double[] checksum = new double[2];
    List<String> lines = new ArrayList<>();
    for (int step = 1; step <= STEPS; step++) {
      damp(damping(problem.nx(), step), damping(problem.ny(), step), damping(problem.nz(), step));
      transform.inverse(damped, field);
      checksum = checksum();
      lines.add("step " + step + ": checksum " + complex(checksum[0], checksum[1]));
    }
    double error =
        Math.hypot(checksum[0] - problem.real(), checksum[1] - problem.imaginary())
            / Math.hypot(problem.real(), problem.imaginary());
    return new Answer(
        lines, complex(problem.real(), problem.imaginary()), error, RELATIVE_TOLERANCE);
  }

  private void randomise(int batch) {
    long z = batch * problem.nz() / field.length + transform.byZ.offset()[0];
    NasRandom random = new NasRandom(z * transform.byZ.stride(0));
    Arrays.setAll(field[batch], _ -> random.next());
  }

  /** What is left of each wave along one axis, divided by n for the unscaled inverse transform. */
  private static double[] damping(int n, int time) {
    return IntStream.range(0, n)
        .mapToDouble(i -> 2 * Math.PI * Math.min(i, n - i))
        .map(waveNumber -> Math.exp(-DIFFUSIVITY * waveNumber * waveNumber * time) / n)
        .toArray();
  }

  private void damp(double[] alongX, double[] alongY, double[] alongZ) {
    int firstY = (int) transform.byY.offset()[1];
    int rows = transform.byY.extent()[1];
    for (int row = 0, at = 0; row < alongZ.length * rows; row++) {
      double ofRow = alongY[firstY + row % rows] * alongZ[row / rows];
      for (int i = 0; i < 2 * alongX.length; i++, at++) {
        damped[at] = spectrum[at] * ofRow * alongX[i / 2];
      }
    }
  }

  private double[] checksum() {
    double[] sum = new double[2];
    int planes = problem.nz() / field.length;
    for (int j = 1; j <= SAMPLES; j++) {
      int z = 5 * j % problem.nz();
      int plane = z % planes - (int) transform.byZ.offset()[0];
      if (plane >= 0 && plane < transform.byZ.extent()[0]) {
        int point = transform.byZ.index(plane, 3 * j % problem.ny(), j % problem.nx());
        sum[0] += field[z / planes][point];
        sum[1] += field[z / planes][point + 1];
      }
    }
    world.allreduce(Buffer.of(sum), Reduction.SUM).join();
    return sum;
  }

  private static String complex(double real, double imaginary) {
    return String.format(ROOT, "%.10f + %.10fi", real, imaginary);
  }
}
