package io.roundhouse.internal.schedules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.schedules.algorithms.BoardAlgorithms;
import io.roundhouse.internal.schedules.algorithms.BoardAlgorithms.Schedules;
import io.roundhouse.internal.schedules.planner.Planner;
import io.roundhouse.internal.schedules.simulation.InvalidScheduleException;
import io.roundhouse.internal.schedules.simulation.Simulator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Has the simulator prove the board's algorithms, and checks where the planner chooses them. */
class BoardTest {
  private static final Range DATA = new Range(Region.OUTPUT, 0, 4);

  static Stream<Operation> covered() {
    return Arrays.stream(Operation.values()).filter(BoardAlgorithms::covers);
  }

  static Stream<Operation> withTwoLevels() {
    return covered().filter(operation -> Planner.algorithms(operation).contains("two-level"));
  }

  @ParameterizedTest
  @MethodSource("covered")
  void oneTeamIsRightWithEveryRoot(Operation operation) {
    for (int size = 2; size <= BoardAlgorithms.MOST_IN_TEAM; size++) {
      for (long count : new long[] {0, 1, size - 1, 503, 5003}) {
        prove(
            operation,
            Placement.oneHost(size),
            count,
            size <= 6 ? Integer.MAX_VALUE : 4,
            _ -> true);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("covered")
  void oneTeamIsRightInPieces(Operation operation) {
    for (int size : new int[] {2, 3, 5, 16}) {
      for (long count : new long[] {8192, 8193, 32_768, 32_769, 100_003}) {
        prove(operation, Placement.oneHost(size), count, size < 16 ? 6 : 2, _ -> true);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("withTwoLevels")
  void theTeamsOfOneHostAreRightUpTo256Ranks(Operation operation) {
    for (int size = BoardAlgorithms.MOST_IN_TEAM + 1; size <= 256; size += size < 40 ? 1 : 27) {
      prove(
          operation,
          Placement.oneHost(size),
          operation == Operation.ALLTOALL ? 1 : 7,
          2,
          _ -> true);
    }
  }

  @ParameterizedTest
  @MethodSource("withTwoLevels")
  void eachHostMayHaveABoardOrNot(Operation operation) {
    for (IntUnaryOperator hosts : List.<IntUnaryOperator>of(rank -> rank / 4, rank -> rank % 3)) {
      for (long count : new long[] {0, 5, operation == Operation.ALLTOALL ? 2001 : 50_001}) {
        Placement placement = Plans.placement(9, hosts);
        prove(operation, placement, count, 6, _ -> true);
        prove(operation, placement, count, 6, first -> first == 0);
        prove(operation, placement, count, 6, _ -> false);
      }
    }
  }

  @Test
  void itIsChosenWithinAHostAndAcrossHostsForSmallDataOrTcp() {
    Shape small = Shape.allreduce(1, 8, false, true);
    Shape large = Shape.allreduce(1 << 20, 8, false, true);
    Placement twoHosts = Plans.placement(6, rank -> rank / 3);
    assertThat(Plans.AUTO.planOnBoard(small, 0, Placement.oneHost(2))).isPresent();
    assertThat(Plans.AUTO.planOnBoard(large, 0, Placement.oneHost(16))).isPresent();
    assertThat(Plans.AUTO.planOnBoard(small, 4, twoHosts).orElseThrow().onBoard().team())
        .containsExactly(3, 4, 5);

    assertThat(Plans.AUTO.planOnBoard(small, 0, Placement.oneHost(1))).isEmpty();
    assertThat(Plans.AUTO.planOnBoard(large, 0, twoHosts)).isPresent();
    assertThat(Plans.AUTO.planOnBoard(large, 0, twoHosts.withRemoteMemory(true))).isEmpty();
    assertThat(Plans.AUTO.planOnBoard(Shape.alltoall(1, 8, false), 0, Placement.oneHost(32)))
        .isEmpty();
    assertThat(Plans.AUTO.planOnBoard(small, 0, Plans.placement(4, rank -> rank))).isEmpty();
    assertThat(
            Plans.AUTO.planOnBoard(
                Shape.allreduce(1L << 30, 8, false, true), 0, Placement.oneHost(2)))
        .isEmpty();
    assertThat(
            Plans.forcing(Operation.ALLREDUCE, "ring").planOnBoard(small, 0, Placement.oneHost(4)))
        .isEmpty();
  }

  @Test
  void anOperationWithoutOneRefusesItsName() {
    assertThatThrownBy(() -> Plans.forcing(Operation.GATHERV, BoardAlgorithms.NAME))
        .hasMessageEndingWith("unknown algorithm \"board\"; use one of auto, linear");
  }

  @Test
  void theSimulatorFindsWhatIsWrongOnABoard() {
    Round pins = round(List.of(new Step.Pin(DATA, 0)));
    assertRefused(
        List.of(round(List.of())),
        List.of(round(List.of(), new Step.Take(0, 0, DATA))),
        "nothing is pinned");
    assertRefused(
        List.of(pins), List.of(round(List.of(), new Step.Take(0, 1, DATA))), "not all pinned");
    assertRefused(
        List.of(round(List.of(new Step.Pin(DATA, Round.SLOT_BYTES)))),
        List.of(pins),
        "does not fit a slot");
    assertRefused(List.of(pins, pins), List.of(pins), "the board");
  }

  private static Round round(List<Step.Pin> pins, Step.Local... takes) {
    return new Round(pins, List.of(takes), List.of(), Round.Delivery.BOARD);
  }

  private static void assertRefused(List<Round> first, List<Round> second, String cause) {
    List<Schedule> schedules =
        Stream.of(first, second).map(rounds -> new Schedule(rounds, 0, List.of(0, 1))).toList();
    assertThatThrownBy(
            () ->
                Simulator.runUnchecked(schedules, List.of(4L, 4L), List.of(4L, 4L), Plans.NETWORK))
        .isInstanceOf(InvalidScheduleException.class)
        .hasStackTraceContaining(cause);
  }

  /** {@code hasBoard} is asked with a team's first rank. */
  private static void prove(
      Operation operation, Placement placement, long count, int limit, IntPredicate hasBoard) {
    Planner planner = Plans.forcing(operation, BoardAlgorithms.NAME);
    List<List<Shape>> calls =
        new Calls(placement.size(), count)
            .of(operation)
            .filter(call -> planner.planOnBoard(call.getFirst(), 0, placement).isPresent())
            .limit(limit)
            .toList();
    assertThat(calls).isNotEmpty();
    for (List<Shape> call : calls) {
      List<Schedule> schedules = new ArrayList<>();
      for (int rank = 0; rank < call.size(); rank++) {
        Schedules both = planner.planOnBoard(call.get(rank), rank, placement).orElseThrow();
        List<Integer> team = both.onBoard().team();
        schedules.add(
            !team.isEmpty() && hasBoard.test(team.getFirst()) ? both.onBoard() : both.byMessages());
      }
      assertThatCode(() -> Simulator.run(call, schedules, Plans.NETWORK))
          .as("ranks on hosts %s, of which the first calls %s", placement, call.getFirst())
          .doesNotThrowAnyException();
    }
  }
}
