package io.roundhouse.internal.schedules;

import static io.roundhouse.internal.schedules.Region.INPUT;
import static io.roundhouse.internal.schedules.Region.OUTPUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.schedules.planner.Planner;
import io.roundhouse.internal.schedules.simulation.Simulator;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What the runtime relies on in the messages themselves, beyond a right result. */
class MessagesTest {
  private static final Placement PAIR = Placement.oneHost(2);

  @ParameterizedTest
  @CsvSource({"0, 1", "5, 0", "524288, 524289", "524288, 1048576", "524287, 524288", "0, 524288"})
  void ranksThatDisagreeOnAnInPlaceSwapSendAMessageOfTheWrongLength(long mine, long theirs) {
    List<Shape> call =
        List.of(
            Shape.alltoallv(Counts.of(), Counts.of(0, mine), 8, true),
            Shape.alltoallv(Counts.of(), Counts.of(theirs, 0), 8, true));
    for (String algorithm : Planner.algorithms(Operation.ALLTOALLV)) {
      List<Schedule> schedules = Plans.all(Plans.forcing(Operation.ALLTOALLV, algorithm), call);
      assertThatThrownBy(() -> Simulator.run(call, schedules, Plans.NETWORK))
          .hasMessageContaining("units meets a send of");
    }
  }

  @Test
  void emptyBlocksAreSentWhereNoRankKnowsTheOthersCounts() {
    Counts none = Counts.of(0, 0);
    assertThat(steps(Plans.AUTO.plan(Shape.alltoallv(none, none, 8, false), 0, PAIR))).hasSize(2);
    assertThat(steps(Plans.AUTO.plan(Shape.gatherv(1, 0, Counts.of(), 8, false), 0, PAIR)))
        .hasSize(1);
    assertThat(steps(Plans.AUTO.plan(Shape.scatterv(0, 0, none, 8, false), 0, PAIR))).hasSize(1);
  }

  @ParameterizedTest
  @CsvSource({"windowed", "pairwise"})
  void everyRangeOfAnAlltoallwIsOneBlock(String algorithm) {
    Counts counts = Counts.of(3, 5, 1L << 32);
    Schedule schedule =
        Plans.forcing(Operation.ALLTOALLW, algorithm)
            .plan(Shape.alltoallw(counts, counts), 0, Placement.oneHost(3));
    assertThat(steps(schedule))
        .containsExactlyInAnyOrder(
            new Step.Copy(new Range(INPUT, 0, 3), new Range(OUTPUT, 0, 3)),
            new Step.Send(1, new Range(INPUT, 3, 5)),
            new Step.Send(2, new Range(INPUT, 8, 1L << 32)),
            new Step.Receive(1, new Range(OUTPUT, 3, 5)),
            new Step.Receive(2, new Range(OUTPUT, 8, 1L << 32)));
  }

  @Test
  void oppositeHalosStayApartInPeriodicDimensionsOfSize1And2() {
    var shape = Shape.neighbourAlltoall(Neighbourhood.opposing(new int[] {0, 0, 1, 1}), 1, 8);
    assertThat(steps(Plans.AUTO.plan(shape, 0, PAIR)))
        .containsExactly(
            new Step.Copy(new Range(INPUT, 0, 1), new Range(OUTPUT, 1, 1)),
            new Step.Copy(new Range(INPUT, 1, 1), new Range(OUTPUT, 0, 1)),
            new Step.Send(1, new Range(INPUT, 2, 1)),
            new Step.Send(1, new Range(INPUT, 3, 1)),
            new Step.Receive(1, new Range(OUTPUT, 3, 1)),
            new Step.Receive(1, new Range(OUTPUT, 2, 1)));
  }

  @ParameterizedTest
  @EnumSource(names = {"BARRIER", "BROADCAST", "ALLREDUCE", "ALLGATHER"})
  void onlyOneRankOfEachHostUsesTheNetworkInTwoLevels(Operation operation) {
    Placement placement = Plans.placement(11, rank -> rank % 3);
    List<Shape> call = new Calls(11, 5).of(operation).toList().getLast();
    List<Schedule> schedules = Plans.all(Plans.AUTO, call, placement);
    assertThat(
            IntStream.range(0, 11)
                .filter(
                    rank ->
                        steps(schedules.get(rank)).stream()
                            .anyMatch(
                                step ->
                                    step instanceof Step.Transfer transfer
                                        && transfer.peer() % 3 != rank % 3))
                .map(rank -> rank % 3))
        .containsExactlyInAnyOrder(0, 1, 2);
  }

  @Test
  void aUnitLargerThanTheScratchBudgetIsStillReduced() {
    int unitBytes = 5 << 20;
    for (Shape shape :
        List.of(
            Shape.reduce(1, 7, unitBytes, false, false),
            Shape.reduceScatterBlock(2, unitBytes, true, false),
            Shape.exclusiveScan(7, unitBytes, true, false))) {
      Plans.prove(Plans.AUTO, Collections.nCopies(5, shape), Placement.oneHost(5));
    }
  }

  private static List<Step> steps(Schedule schedule) {
    return schedule.rounds().stream()
        .flatMap(round -> Stream.<Step>concat(round.local().stream(), round.transfers().stream()))
        .toList();
  }
}
