package io.roundhouse;

import io.roundhouse.Case.Spec;
import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.schedules.planner.Planner;
import io.roundhouse.testkit.LocalCluster;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every algorithm, forced, against a serial reference. */
class AlgorithmsTest {
  private static final int MOST_ALGORITHMS =
      Arrays.stream(Operation.values())
          .mapToInt(operation -> Planner.algorithms(operation).size())
          .max()
          .orElseThrow();

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 5})
  void atSmallCountsAndAroundTheEagerLimit(int ranks) {
    forceEach(ranks, everyWay(0, 1, Math.max(2, ranks - 1), 1024, 1025, 5003));
  }

  @Tag("large")
  @Test
  void atThoseCountsOnEightRanks() {
    atSmallCountsAndAroundTheEagerLimit(8);
  }

  @Tag("large")
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 5, 8})
  void onBothSidesOfEveryThreshold(int ranks) {
    forceEach(ranks, AlgorithmsTest::aroundThresholds);
    run(ranks, new Choice("", List.of(Operation.values())), AlgorithmsTest::aroundThresholds);
  }

  /** The settings that choose an algorithm for each of these operations. */
  record Choice(String settings, List<Operation> operations) {
    LocalCluster.Program program(BiConsumer<Communicator, Operation> calls) {
      return world -> {
        Communicator graph = Case.withGraph(world);
        operations.forEach(operation -> calls.accept(graph, operation));
      };
    }
  }

  static void forceEach(int ranks, BiConsumer<Communicator, Operation> calls) {
    choices().forEach(choice -> run(ranks, choice, calls));
  }

  /** The nth choice forces the nth algorithm of every operation that has so many. */
  static List<Choice> choices() {
    List<Choice> choices = new ArrayList<>();
    for (int index = 0; index < MOST_ALGORITHMS; index++) {
      int nth = index;
      List<Operation> operations =
          Arrays.stream(Operation.values())
              .filter(operation -> Planner.algorithms(operation).size() > nth)
              .toList();
      String forced =
          operations.stream()
              .map(
                  operation ->
                      "collectives.%s.algorithm = %s"
                          .formatted(operation.key(), Planner.algorithms(operation).get(nth)))
              .collect(Collectors.joining("\n"));
      choices.add(new Choice(forced, operations));
    }
    return choices;
  }

  static BiConsumer<Communicator, Operation> everyWay(int... counts) {
    return (world, operation) -> {
      boolean reduces = operation.key().matches(".*(reduce|scan).*");
      for (int count : counts) {
        for (int way = 0; way < (reduces ? 4 : 2); way++) {
          int root = (count + way) % world.size();
          Case.run(world, new Spec(operation, count, root, way % 2 == 1, way < 2));
        }
      }
    };
  }

  private static void run(int ranks, Choice choice, BiConsumer<Communicator, Operation> calls) {
    Clusters.of(ranks, choice.settings()).run(choice.program(calls));
  }

  /** The sizes at which the choice of algorithm, a radix or the number of segments changes. */
  private static void aroundThresholds(Communicator world, Operation operation) {
    int ranks = world.size();
    IntStream bytes =
        operation.key().matches("broadcast|reduce|allreduce|.*scan")
            ? IntStream.of(8, 12, 64, 64 * ranks, 256 * (ranks - 2), 2048 * ranks, 4096)
                .map(kibibytes -> kibibytes << 10)
            : IntStream.of(
                256,
                2 << 10,
                8 << 10,
                32 << 10,
                64 << 10,
                (256 << 10) / ranks,
                (512 << 10) / ranks,
                (4 << 20) / ranks);
    for (int threshold : bytes.filter(size -> size > 0).distinct().toArray()) {
      for (int count = threshold / Long.BYTES - 1; count <= threshold / Long.BYTES + 1; count++) {
        Case.run(world, new Spec(operation, count, count % ranks, count % 2 == 0, true));
      }
    }
  }
}
