package io.roundhouse.internal.schedules;

import static io.roundhouse.internal.schedules.Calls.UNIT_BYTES;
import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.schedules.planner.Planner;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Has the simulator prove every algorithm of every operation. */
class AlgorithmsTest {
  private static final String AUTO = "auto";
  private static final String REMOTE_MEMORY = "remote-memory";
  private static final String TWO_LEVEL = "two-level";
  private static final long THREE_GIB = (3L << 30) / UNIT_BYTES;

  /** In runs, round-robin, and uneven with a lone rank. */
  private static final List<IntUnaryOperator> HOSTS =
      List.of(rank -> rank / 4, rank -> rank % 3, rank -> Integer.bitCount(rank / 2 * 3 + rank));

  static Stream<Arguments> algorithms() {
    return Arrays.stream(Operation.values())
        .flatMap(op -> Planner.algorithms(op).stream().map(name -> Arguments.of(op, name)));
  }

  static Stream<Arguments> sparseAlgorithms() {
    return algorithms().filter(arguments -> !isDense(arguments));
  }

  static Stream<Arguments> denseAlgorithms() {
    return algorithms().filter(AlgorithmsTest::isDense);
  }

  static Stream<Arguments> algorithmsAndAuto() {
    return Stream.concat(
        algorithms(), Arrays.stream(Operation.values()).map(op -> Arguments.of(op, AUTO)));
  }

  private static boolean sortsAtLeaders(Operation operation, String algorithm) {
    return operation == Operation.ALLTOALL && algorithm.equals(TWO_LEVEL);
  }

  /** Whether messages or copies grow with the square of the rank count. */
  private static boolean isDense(Arguments arguments) {
    return Set.of("ring", "pairwise", "windowed", "granted").contains((String) arguments.get()[1])
        || arguments.get()[0] == Operation.ALLTOALL;
  }

  @ParameterizedTest
  @MethodSource("algorithms")
  void isRightUpTo33RanksWithEveryRoot(Operation operation, String algorithm) {
    for (int size = 1; size <= 33; size++) {
      prove(
          operation,
          algorithm,
          size,
          Integer.MAX_VALUE,
          algorithm.equals(REMOTE_MEMORY)
              ? 503
              : sortsAtLeaders(operation, algorithm) ? 101 : 2003);
      prove(operation, algorithm, size, size <= 9 ? Integer.MAX_VALUE : 2, 0, 1, size - 1);
    }
  }

  @ParameterizedTest
  @EnumSource
  void theAutomaticChoiceIsRightOnAnyHosts(Operation operation) {
    for (int size : new int[] {1, 2, 3, 8, 13}) {
      prove(operation, AUTO, size, 4, 0, 1, 300, 40_009, 700_001);
    }
  }

  @ParameterizedTest
  @MethodSource("algorithms")
  void isRightInSegments(Operation operation, String algorithm) {
    Planner planner = Plans.forcing(operation, algorithm);
    for (int size : new int[] {1, 2, 3, 6}) {
      for (long count : new long[] {1 << 19, 5_000_011}) {
        for (Placement placement : placements(algorithm, size)) {
          new Calls(size, count)
              .of(operation)
              .forEach(call -> Plans.prove(planner, call, placement));
        }
      }
    }
  }

  @ParameterizedTest
  @MethodSource("algorithms")
  void isRightAt3GibAndPast2To31Units(Operation operation, String algorithm) {
    Planner planner = Plans.forcing(operation, algorithm);
    for (long count : new long[] {THREE_GIB + 1, (1L << 33) + 5}) {
      new Calls(3, count)
          .of(operation)
          .limit(2)
          .forEach(call -> Plans.prove(planner, call, Plans.placement(3, rank -> rank / 2)));
    }
  }

  @Tag("large")
  @ParameterizedTest
  @MethodSource("sparseAlgorithms")
  void isRightForAThousandRanks(Operation operation, String algorithm) {
    proveOnce(operation, algorithm, 1000, 1024);
  }

  @ParameterizedTest
  @MethodSource("denseAlgorithms")
  void isRightForAHundredRanks(Operation operation, String algorithm) {
    proveOnce(operation, algorithm, 100, 128);
  }

  @Tag("large")
  @ParameterizedTest
  @MethodSource("denseAlgorithms")
  void isRightForMillionsOfStepsAmongAThousandRanks(Operation operation, String algorithm) {
    // The simulator's time grows with the square of a round's length, and this one has a single
    // round.
    int ranks =
        sortsAtLeaders(operation, algorithm) ? 150 : algorithm.equals("granted") ? 250 : 1000;
    proveOnce(operation, algorithm, ranks);
  }

  @ParameterizedTest
  @MethodSource("algorithmsAndAuto")
  void scratchIsBoundedUpTo8GibAndRoundsAtAnySize(Operation operation, String algorithm) {
    Planner planner = Plans.forcing(operation, algorithm);
    Placement placement = Plans.placement(5, rank -> rank % 2);
    for (long count : new long[] {1 << 16, 1 << 19, THREE_GIB, 1L << 30, 1L << 40}) {
      for (List<Shape> call : new Calls(5, count).of(operation).limit(2).toList()) {
        Schedule schedule = planner.plan(call.get(2), 2, placement);
        if (count <= 1L << 30) {
          assertThat(schedule.scratchUnits() * UNIT_BYTES).isLessThanOrEqualTo(4 << 20);
        }
        assertThat(schedule.rounds().size()).isLessThan(count <= THREE_GIB ? 8_000 : 200_000);
      }
    }
  }

  /** Proves up to {@code limit} ways to call for each count, and that the algorithm ran them. */
  private static void prove(
      Operation operation, String algorithm, int size, int limit, long... counts) {
    Planner planner = Plans.forcing(operation, algorithm);
    for (long count : counts) {
      for (Placement placement : placements(algorithm, size)) {
        List<List<Shape>> calls =
            runBy(operation, algorithm, placement, count).limit(limit).toList();
        assertThat(calls).isNotEmpty();
        calls.forEach(call -> Plans.prove(planner, call, placement));
      }
    }
  }

  /** One way to call at each size, and another at the next where there is one. */
  private static void proveOnce(Operation operation, String algorithm, int... sizes) {
    boolean isBlock = operation.key().matches(".*(gather|scatter|alltoall).*");
    for (int index = 0; index < sizes.length; index++) {
      Placement placement =
          Plans.placement(sizes[index], index == 0 ? rank -> rank % 37 : rank -> rank / 32);
      List<Shape> call =
          runBy(
                  operation,
                  algorithm,
                  placement,
                  isBlock || algorithm.equals(REMOTE_MEMORY) ? 7 : 4099)
              .limit(index + 1L)
              .toList()
              .getLast();
      Plans.prove(Plans.forcing(operation, algorithm), call, placement);
    }
  }

  private static Stream<List<Shape>> runBy(
      Operation operation, String algorithm, Placement placement, long count) {
    Planner planner = Plans.forcing(operation, algorithm);
    return new Calls(placement.size(), count)
        .of(operation)
        .filter(
            call ->
                algorithm.equals(AUTO)
                    || planner.algorithm(call.getFirst(), placement).equals(algorithm));
  }

  private static List<Placement> placements(String algorithm, int size) {
    var placements = new ArrayList<>(List.of(Placement.oneHost(size)));
    if (algorithm.equals(TWO_LEVEL) || algorithm.equals(AUTO)) {
      HOSTS.forEach(hosts -> placements.add(Plans.placement(size, hosts)));
    }
    return placements;
  }
}
