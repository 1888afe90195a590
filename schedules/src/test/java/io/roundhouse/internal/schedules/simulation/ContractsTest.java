package io.roundhouse.internal.schedules.simulation;

import static io.roundhouse.internal.schedules.Region.INPUT;
import static io.roundhouse.internal.schedules.Region.OUTPUT;
import static io.roundhouse.internal.schedules.Region.SCRATCH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.schedules.Neighbourhood;
import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.schedules.Plans;
import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.schedules.Schedule;
import io.roundhouse.internal.schedules.Shape;
import io.roundhouse.internal.schedules.Step;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Schedules that keep every rule, but do not do what was called. */
class ContractsTest {
  private static final NetworkModel NETWORK = new NetworkModel(100, 10, 2);
  private static final Range IN = new Range(INPUT, 0, 4);
  private static final Range OUT = new Range(OUTPUT, 0, 4);
  private static final List<Long> FOUR_EACH = List.of(4L, 4L);

  @Test
  void catchesTheScheduleOfAnotherOperation() {
    assertCaught(
        "holds the data of ranks",
        Shape.scan(4, 8, false, true),
        Shape.allreduce(4, 8, false, true));
    assertCaught(
        "read-only", Shape.exclusiveScan(4, 8, false, true), Shape.scan(4, 8, false, true));
    assertCaught("comes from unit", Shape.alltoall(4, 8, false), Shape.allgather(4, 8, false));
    assertCaught(
        "has not been written", Shape.allgather(4, 8, false), Shape.gather(0, 4, 8, false));
    assertCaught("does not have", Shape.gather(0, 4, 8, false), Shape.allgather(4, 8, false));
    assertCaught(
        "does not have", Shape.reduce(0, 4, 8, false, true), Shape.allreduce(4, 8, false, true));
    assertCaught(
        "holds the data of ranks",
        Shape.reduceScatterBlock(4, 8, false, true),
        Shape.scatter(0, 4, 8, false));
  }

  @Test
  void catchesSwappedHalosAndAWriteToAMissingNeighboursBlock() {
    int[] self = {0, 0};
    var unswapped = Shape.neighbourAlltoall(Neighbourhood.graph(self, self), 4, 8);
    List<Schedule> schedules = List.of(Plans.AUTO.plan(unswapped, 0, Placement.oneHost(1)));
    var periodic = Shape.neighbourAlltoall(Neighbourhood.opposing(self), 4, 8);
    var open = Shape.neighbourAlltoall(Neighbourhood.opposing(new int[] {-1, -1}), 4, 8);
    assertThatThrownBy(() -> Simulator.run(List.of(periodic), schedules, NETWORK))
        .hasMessageContaining("comes from unit 0");
    assertThatThrownBy(() -> Simulator.run(List.of(open), schedules, NETWORK))
        .hasMessageContaining("read-only");
  }

  @Test
  void aScheduleWithoutAContractMayComputeAnything() {
    var fold =
        new Step.Reduce(new Range(OUTPUT, 0, 2), new Range(INPUT, 2, 2), new Range(OUTPUT, 0, 2));
    var receiver =
        new Schedule(
            List.of(new Round(List.of(fold), List.of(new Step.ReceiveReduce(0, OUT, OUT, true)))),
            0);
    ScheduleRules.check(receiver, 1, 2, 4, 4);
    assertThat(runUnchecked(only(new Step.Send(1, IN)), receiver)).isEqualTo(10 + 2 + 100);
  }

  @Test
  void butItsMessagesMustMeetAndCarryData() {
    Schedule receiver = only(new Step.Receive(0, OUT));
    assertThatThrownBy(() -> runUnchecked(only(new Step.Receive(1, OUT)), receiver))
        .hasMessageContaining("deadlock");
    assertThatThrownBy(() -> runUnchecked(only(new Step.Send(1, new Range(INPUT, 0, 3))), receiver))
        .hasMessageContaining("meets a send of 3");
    assertThatThrownBy(
            () -> runUnchecked(only(new Step.Send(1, new Range(SCRATCH, 0, 4))), receiver))
        .hasMessageContaining("has not been written");
  }

  @Test
  void oneRanksRulesAreCheckedAlone() {
    assertBroken("rank 0 in round 0", only(new Step.Send(0, IN)));
    assertBroken("read-only", only(new Step.Receive(1, IN)));
    assertBroken("out of bounds", only(new Step.Send(1, new Range(OUTPUT, 1, 4))));
    assertBroken("conflicts", only(new Step.Send(1, OUT), new Step.Receive(1, OUT)));
    assertBroken("-1 units of scratch", new Schedule(List.of(), -1));
  }

  private static void assertBroken(String fault, Schedule schedule) {
    assertThatThrownBy(() -> ScheduleRules.check(schedule, 0, 2, 4, 4))
        .isInstanceOf(InvalidScheduleException.class)
        .hasMessageContaining(fault);
  }

  private static void assertCaught(String fault, Shape called, Shape planned) {
    List<Schedule> schedules =
        IntStream.range(0, 3)
            .mapToObj(rank -> Plans.AUTO.plan(planned, rank, Placement.oneHost(3)))
            .toList();
    assertThatThrownBy(() -> Simulator.run(Collections.nCopies(3, called), schedules, NETWORK))
        .isInstanceOf(InvalidScheduleException.class)
        .hasMessageContaining(fault);
  }

  private static double runUnchecked(Schedule... schedules) {
    return Simulator.runUnchecked(List.of(schedules), FOUR_EACH, FOUR_EACH, NETWORK);
  }

  private static Schedule only(Step.Transfer... transfers) {
    return new Schedule(List.of(new Round(List.of(), List.of(transfers))), 4);
  }
}
