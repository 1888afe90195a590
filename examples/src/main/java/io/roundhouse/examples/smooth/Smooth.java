package io.roundhouse.examples.smooth;

import io.roundhouse.Buffer;
import io.roundhouse.CollectivePlan;
import io.roundhouse.Communicator;
import io.roundhouse.CustomCollective;
import io.roundhouse.Reduction;
import io.roundhouse.Roundhouse;
import io.roundhouse.ScheduleBuilder;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

/** Gossip averaging: each rank repeatedly takes the mean of its value and its two neighbours'. */
@Command(name = "smooth", description = "Average around a ring with a collective of one's own.")
public final class Smooth implements Callable<Integer> {
  private static final int STEPS = 10;

  static final CustomCollective NEIGHBOURHOOD_SUM =
      CustomCollective.of("neighbourhood-sum", Smooth::sumWithNeighbours);

  private static void sumWithNeighbours(ScheduleBuilder s) {
    int next = (s.rank() + 1) % s.size();
    int previous = (s.rank() + s.size() - 1) % s.size();
    if (s.size() == 1) {
      s.reduce(s.input(), s.input(), s.output());
      s.reduce(s.input(), s.output(), s.output());
      return;
    }
    s.send(next, s.input());
    s.receiveReduce(previous, s.input(), s.output());
    // Both receives write the output, so they cannot share a round.
    s.nextRound();
    s.send(previous, s.input());
    s.receiveReduce(next, s.output(), s.output());
  }

  @Override
  public Integer call() {
    try (Roundhouse job = Roundhouse.start()) {
      Communicator world = job.world();
      double value = smooth(world, world.rank(), STEPS);
      if (world.rank() == 0) {
        System.out.printf(
            Locale.ROOT,
            "after %d steps rank 0 has %.4f; the mean is %.4f%n",
            STEPS,
            value,
            (world.size() - 1) / 2.0);
      }
    }
    return 0;
  }

  static double smooth(Communicator world, double start, int steps) {
    double[] value = {start};
    double[] sum = new double[1];
    CollectivePlan plan =
        world
            .persistent()
            .custom(NEIGHBOURHOOD_SUM, Buffer.of(value), Buffer.of(sum), Reduction.SUM);
    for (int step = 0; step < steps; step++) {
      plan.start().join();
      value[0] = sum[0] / 3;
    }
    return value[0];
  }
}
