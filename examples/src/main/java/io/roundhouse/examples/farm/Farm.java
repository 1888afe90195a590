package io.roundhouse.examples.farm;

import io.roundhouse.Codec;
import io.roundhouse.Communicator;
import io.roundhouse.Roundhouse;
import io.roundhouse.examples.Example;
import io.roundhouse.toolkit.TaskPool;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A parameter sweep. Rank 0 submits the angles to a pool, and all ranks compute. */
@Command(
    name = "farm",
    description =
        "Sweep a parameter with a master and workers. Use --keep-going to survive their death.")
public final class Farm extends Example {
  private static final int MASTER = 0;
  private static final int KILLED = 137;

  @Option(
      names = "--tasks",
      paramLabel = "N",
      description = "How many angles to try (default: ${DEFAULT-VALUE}).")
  int tasks = 360;

  @Option(
      names = "--kill",
      paramLabel = "RANK",
      split = ",",
      description = "Workers that die without warning while they hold their first task.")
  List<Integer> victims = List.of();

  @Override
  public Integer call() {
    requireRange("--tasks", tasks, 1, 1_000_000);
    try (Roundhouse job = Roundhouse.start()) {
      Communicator world = job.world();
      for (int victim : victims) {
        if (victim <= MASTER || victim >= world.size()) {
          throw refusal(
              "--kill takes workers, and rank "
                  + victim
                  + " is none among "
                  + world.size()
                  + " ranks");
        }
      }
      Codec<Double> numbers = Codec.serializable(Double.class);
      try (var pool = TaskPool.open(world, numbers, numbers, degrees -> work(world, degrees))) {
        if (world.rank() == MASTER) {
          List<Double> angles =
              IntStream.range(0, tasks).mapToObj(i -> 90 * (i + 0.5) / tasks).toList();
          report(angles, pool.map(angles).join());
        }
      }
    }
    return 0;
  }

  private double work(Communicator world, double degrees) {
    if (victims.contains(world.rank())) {
      System.exit(KILLED);
    }
    return Throw.metres(degrees);
  }

  private static void report(List<Double> angles, List<Double> metres) {
    Double longest = Collections.max(metres);
    System.out.printf(
        Locale.ROOT,
        "%d throws went %.6f m in all; the longest went %.3f m, at %.3f degrees%n",
        metres.size(),
        metres.stream().mapToDouble(Double::doubleValue).sum(),
        longest,
        angles.get(metres.indexOf(longest)));
  }
}
