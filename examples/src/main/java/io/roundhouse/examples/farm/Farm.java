package io.roundhouse.examples.farm;

import io.roundhouse.Codec;
import io.roundhouse.Communicator;
import io.roundhouse.ObjectCommunicator;
import io.roundhouse.Roundhouse;
import io.roundhouse.examples.Example;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A parameter sweep. Rank 0 is the {@link Master}, and the others are its workers. */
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
      if (world.rank() == MASTER) {
        report(new Master(world, sweep()).run());
      } else {
        work(world);
      }
    }
    return 0;
  }

  private List<Order.Task> sweep() {
    return IntStream.range(0, tasks)
        .mapToObj(id -> new Order.Task(id, 90 * (id + 0.5) / tasks))
        .toList();
  }

  private void work(Communicator world) {
    ObjectCommunicator<Order> orders = world.objects(Codec.serializable(Order.class));
    ObjectCommunicator<Result> results = world.objects(Codec.serializable(Result.class));
    while (orders.receive(MASTER, Order.TAG).join().value() instanceof Order.Task task) {
      if (victims.contains(world.rank())) {
        System.exit(KILLED);
      }
      results.send(task.run(), MASTER, Result.TAG).join();
    }
  }

  private static void report(List<Result> results) {
    Result best = Collections.max(results, Comparator.comparingDouble(Result::metres));
    System.out.printf(
        Locale.ROOT,
        "%d throws went %.6f m in all; the longest went %.3f m, at %.3f degrees%n",
        results.size(),
        results.stream().mapToDouble(Result::metres).sum(),
        best.metres(),
        best.task().degrees());
  }
}
