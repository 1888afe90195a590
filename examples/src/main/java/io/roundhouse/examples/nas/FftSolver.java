package io.roundhouse.examples.nas;

import static java.util.Locale.ROOT;

import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.Reduction;
import io.roundhouse.examples.Exchange;
import io.roundhouse.examples.nas.NasCommand.Answer;
import io.roundhouse.examples.nas.Slab.Cut;
import io.roundhouse.examples.nas.Slab.Direction;
import java.util.ArrayList;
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
  private final PipelinedTransform transform;
  private final Slab field;
  private final Slab spectrum;
  private final Slab damped;

  FftSolver(Communicator world, Exchange exchange, Problem problem) {
    this.world = world;
    this.problem = problem;
    transform = new PipelinedTransform(world, exchange);
    field = new Slab(problem, Cut.Z, world);
    spectrum = new Slab(problem, Cut.Y, world);
    damped = new Slab(problem, Cut.Y, world);
  }

  @Override
  public String problem() {
    return problem.nx() + " x " + problem.ny() + " x " + problem.nz() + " points";
  }

  @Override
  public Answer solve() {
    transform.run(Direction.FORWARD, this::randomise, field, spectrum);
    double[] checksum = new double[2];
    List<String> lines = new ArrayList<>();
    for (int step = 1; step <= STEPS; step++) {
      double[] alongX = damping(problem.nx(), step);
      double[] alongY = damping(problem.ny(), step);
      double[] alongZ = damping(problem.nz(), step);
      transform.run(Direction.INVERSE, y -> damp(y, alongX, alongY[y], alongZ), damped, field);
      checksum = checksum();
      lines.add("step " + step + ": checksum " + complex(checksum[0], checksum[1]));
    }
    double error =
        Math.hypot(checksum[0] - problem.real(), checksum[1] - problem.imaginary())
            / Math.hypot(problem.real(), problem.imaginary());
    return new Answer(
        lines, complex(problem.real(), problem.imaginary()), error, RELATIVE_TOLERANCE);
  }

  private void randomise(int z) {
    int length = 2 * problem.nx() * problem.ny();
    NasRandom random = new NasRandom((long) z * length);
    int start = field.index(0, 0, z);
    for (int i = 0; i < length; i++) {
      field.values[start + i] = random.next();
    }
  }

  /** What is left of each wave along one axis, divided by n for the unscaled inverse transform. */
  private static double[] damping(int n, int time) {
    return IntStream.range(0, n)
        .mapToDouble(i -> 2 * Math.PI * Math.min(i, n - i))
        .map(waveNumber -> Math.exp(-DIFFUSIVITY * waveNumber * waveNumber * time) / n)
        .toArray();
  }

  private void damp(int y, double[] alongX, double alongY, double[] alongZ) {
    for (int z = 0; z < alongZ.length; z++) {
      int row = spectrum.index(0, y, z);
      double ofRow = alongY * alongZ[z];
      for (int i = 0; i < 2 * alongX.length; i++) {
        damped.values[row + i] = spectrum.values[row + i] * ofRow * alongX[i / 2];
      }
    }
  }

  private double[] checksum() {
    double[] sum = new double[2];
    Range ownZ = field.planesOf(world.rank());
    for (int j = 1; j <= SAMPLES; j++) {
      int z = 5 * j % problem.nz();
      if (ownZ.contains(z)) {
        int point = field.index(j % problem.nx(), 3 * j % problem.ny(), z);
        sum[0] += field.values[point];
        sum[1] += field.values[point + 1];
      }
    }
    world.allreduce(Buffer.of(sum), Reduction.SUM).join();
    return sum;
  }

  private static String complex(double real, double imaginary) {
    return String.format(ROOT, "%.10f + %.10fi", real, imaginary);
  }
}
