package io.roundhouse.examples.train;

import io.roundhouse.Communicator;
import java.util.SplittableRandom;

/** One rank's share of a batch of noisy points on three spiral arms, and the arm of each. */
final class Spirals {
  static final int COORDINATES = 2;
  static final int ARMS = 3;

  final double[][] points;
  final int[] arms;

  /** A point depends on its number alone, whichever rank makes it. */
  Spirals(Communicator world, long first, int count) {
    int from = count * world.rank() / world.size();
    int to = count * (world.rank() + 1) / world.size();
    points = new double[to - from][];
    arms = new int[to - from];
    for (int i = 0; i < arms.length; i++) {
      var random = new SplittableRandom(first + from + i);
      arms[i] = random.nextInt(ARMS);
      double radius = random.nextDouble(0.1, 2);
      double angle = 2 * Math.PI * arms[i] / ARMS + 3 * radius + random.nextGaussian(0, 0.25);
      points[i] = new double[] {radius * Math.cos(angle), radius * Math.sin(angle)};
    }
  }
}
