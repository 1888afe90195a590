package io.roundhouse.internal.schedules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.roundhouse.internal.schedules.simulation.NetworkModel;
import io.roundhouse.internal.schedules.simulation.Simulator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Has the simulator prove every algorithm of every operation. */
class AlgorithmsTest {
  private static final NetworkModel NETWORK = new NetworkModel(1e-6, 2e-7, 1e10);
  private static final int UNIT_BYTES = 8;

  /** Algorithms whose messages grow with the square of the rank count. */
  private static final Set<String> DENSE = Set.of("ring");

  static Stream<Arguments> algorithms() {
    return Arrays.stream(Operation.values())
        .flatMap(op -> Planner.algorithms(op).stream().map(name -> Arguments.of(op, name)));
  }

  static Stream<Arguments> sparseAlgorithms() {
    return algorithms().filter(arguments -> !DENSE.contains((String) arguments.get()[1]));
  }

  static Stream<Arguments> denseAlgorithms() {
    return algorithms().filter(arguments -> DENSE.contains((String) arguments.get()[1]));
  }

  static Stream<Arguments> algorithmsAndAuto() {
    return Stream.concat(
        algorithms(), Arrays.stream(Operation.values()).map(op -> Arguments.of(op, "auto")));
  }

  @ParameterizedTest
  @MethodSource("algorithmsAndAuto")
  void isRightUpTo33RanksWithEveryRoot(Operation operation, String algorithm) {
    Planner planner = Plans.forcing(operation, algorithm);
    for (int size = 1; size <= 33; size++) {
      for (long count : new long[] {0, 1, size - 1, 40_009}) {
        for (List<Shape> call : calls(operation, size, count)) {
          prove(planner, call);
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("algorithmsAndAuto")
  void isRightInSegmentsAndPast2To31Units(Operation operation, String algorithm) {
    Planner planner = Plans.forcing(operation, algorithm);
    for (int size : new int[] {1, 2, 3, 6}) {
      for (long count : new long[] {5_000_011, (3L << 30) / UNIT_BYTES + 1, (1L << 33) + 5}) {
        for (List<Shape> call : calls(operation, size, count)) {
          prove(planner, call);
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("sparseAlgorithms")
  void isRightForAThousandRanks(Operation operation, String algorithm) {
    proveAtScale(operation, algorithm, 1000, 1024);
  }

  @ParameterizedTest
  @MethodSource("denseAlgorithms")
  void isRightForAHundredRanks(Operation operation, String algorithm) {
    proveAtScale(operation, algorithm, 100, 128);
  }

  @Tag("large")
  @ParameterizedTest
  @MethodSource("denseAlgorithms")
  void isRightForMillionsOfMessagesAmongAThousandRanks(Operation operation, String algorithm) {
    proveAtScale(operation, algorithm, 1000, 1024);
  }

  @ParameterizedTest
  @MethodSource("algorithmsAndAuto")
  void scratchAndRoundsAreBoundedWhateverTheCount(Operation operation, String algorithm) {
    Planner planner = Plans.forcing(operation, algorithm);
    for (int log = 0; log < 60; log++) {
      for (List<Shape> call : calls(operation, 3, 1L << log)) {
        for (Schedule schedule : Plans.all(planner, call)) {
          assertThat(schedule.scratchUnits() * UNIT_BYTES).isLessThanOrEqualTo(4 << 20);
          assertThat(schedule.rounds().size()).isLessThanOrEqualTo(3 * 1024);
        }
      }
    }
  }

  /** Proves at most six of the ways to call, spread evenly, at each size. */
  private static void proveAtScale(Operation operation, String algorithm, int... sizes) {
    Planner planner = Plans.forcing(operation, algorithm);
    for (int size : sizes) {
      var placement = Placement.oneHost(size);
      List<List<Shape>> calls =
          calls(operation, size, 4099).stream()
              .filter(call -> planner.algorithm(call.getFirst(), placement).equals(algorithm))
              .toList();
      assertThat(calls).isNotEmpty();
      for (int index = 0; index < calls.size(); index += Math.ceilDiv(calls.size(), 6)) {
        prove(planner, calls.get(index));
      }
    }
  }

  private static void prove(Planner planner, List<Shape> call) {
    assertThatCode(() -> Simulator.run(call, Plans.all(planner, call), NETWORK))
        .as("%d ranks, of which the first calls %s", call.size(), call.getFirst())
        .doesNotThrowAnyException();
  }

  /** The ways to call an operation, as every rank's shape. */
  private static List<List<Shape>> calls(Operation operation, int size, long count) {
    return switch (operation) {
      case BARRIER -> List.of(Collections.nCopies(size, Shape.barrier()));
      case BROADCAST ->
          IntStream.range(0, size)
              .mapToObj(root -> Collections.nCopies(size, Shape.broadcast(root, count, UNIT_BYTES)))
              .toList();
      case ALLREDUCE -> {
        var calls = new ArrayList<List<Shape>>();
        for (boolean commutative : new boolean[] {true, false}) {
          for (IntPredicate inPlace :
              List.<IntPredicate>of(_ -> true, _ -> false, rank -> rank % 3 == 0)) {
            calls.add(
                IntStream.range(0, size)
                    .mapToObj(
                        rank -> Shape.allreduce(count, UNIT_BYTES, inPlace.test(rank), commutative))
                    .toList());
          }
        }
        yield calls;
      }
    };
  }
}
