package io.roundhouse.internal.schedules.simulation;

import static io.roundhouse.internal.schedules.Region.INPUT;
import static io.roundhouse.internal.schedules.Region.OUTPUT;
import static io.roundhouse.internal.schedules.Region.SCRATCH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.schedules.Plans;
import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.schedules.Schedule;
import io.roundhouse.internal.schedules.Shape;
import io.roundhouse.internal.schedules.Step;
import io.roundhouse.internal.schedules.Step.Copy;
import io.roundhouse.internal.schedules.Step.Receive;
import io.roundhouse.internal.schedules.Step.ReceiveReduce;
import io.roundhouse.internal.schedules.Step.Reduce;
import io.roundhouse.internal.schedules.Step.Send;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Schedules written by hand, most of them wrong on purpose. */
class SimulatorTest {
  private static final NetworkModel NETWORK = new NetworkModel(100, 10, 8);
  private static final Shape SUM = Shape.allreduce(4, 8, false, true);
  private static final Shape PRODUCT = Shape.allreduce(4, 8, false, false);
  private static final Shape BROADCAST = Shape.broadcast(0, 4, 8);

  private static final Range IN = new Range(INPUT, 0, 4);
  private static final Range OUT = new Range(OUTPUT, 0, 4);
  private static final Range TEMP = new Range(SCRATCH, 0, 4);
  private static final Range FRONT = new Range(OUTPUT, 0, 2);
  private static final Range BACK = new Range(OUTPUT, 2, 2);
  private static final Range NOTHING = new Range(OUTPUT, 0, 0);

  private static final Schedule IDLE = schedule();
  private static final Schedule RIGHT_0 = exchange(1, false);
  private static final Schedule RIGHT_1 = exchange(0, true);

  @Test
  void aMessageTakesItsGapItsBytesAndTheLatency() {
    assertThat(run(PRODUCT, RIGHT_0, RIGHT_1)).isEqualTo(10 + 4 + 100);
  }

  @Test
  void messagesQueueOnTheSendersLink() {
    Schedule leaf = schedule(round(new Receive(0, OUT)));
    assertThat(run(BROADCAST, schedule(round(new Send(1, OUT), new Send(2, OUT))), leaf, leaf))
        .isEqualTo(2 * (10 + 4) + 100);
  }

  @Test
  void localStepsRunInOrder() {
    Schedule viaScratch =
        schedule(
            round(new Send(1, IN), new Receive(1, TEMP)),
            round(new Copy(IN, OUT), new Reduce(OUT, TEMP, OUT)));
    assertThat(run(PRODUCT, viaScratch, RIGHT_1)).isEqualTo(114);
  }

  @Test
  void catchesTwoRanksThatBothSendFirst() {
    assertCaught(
        "deadlock: 2 of 2",
        SUM,
        schedule(round(new Send(1, IN)), round(new ReceiveReduce(1, IN, OUT, false))),
        schedule(round(new Send(0, IN)), round(new ReceiveReduce(0, IN, OUT, true))));
  }

  @Test
  void catchesATransferThatMeetsNothing() {
    assertCaught("rank 0 in round 0 at Send", BROADCAST, schedule(round(new Send(1, OUT))), IDLE);
    assertCaught(
        "rank 1 in round 0 at Receive", BROADCAST, IDLE, schedule(round(new Receive(0, OUT))));
  }

  @Test
  void catchesUnequalCounts() {
    assertCaught(
        "a receive of 4 units meets a send of 2",
        BROADCAST,
        schedule(round(new Send(1, FRONT))),
        schedule(round(new Receive(0, OUT))));
    assertRefused("different counts", new Copy(IN, FRONT));
  }

  @Test
  void catchesImpossiblePeers() {
    for (int peer : new int[] {-1, 0, 2}) {
      assertRefused("needs another rank", new Send(peer, IN));
    }
  }

  @Test
  void catchesConflictsWithinARound() {
    assertRefused("conflicts", new Send(1, OUT), new Receive(1, BACK));
    assertRefused("conflicts", new Receive(1, OUT), new Receive(1, BACK));
    assertRefused("conflicts", new Receive(1, TEMP), new ReceiveReduce(1, TEMP, OUT, true));
    assertRefused("conflicts", new ReceiveReduce(1, OUT, OUT, true), new Send(1, OUT));
  }

  @Test
  void catchesOverlapWithinAStep() {
    var middle = new Range(OUTPUT, 1, 2);
    assertRefused("overlaps", new Copy(OUT, OUT));
    assertRefused("overlaps", new Reduce(FRONT, middle, FRONT));
    assertRefused("overlaps", new ReceiveReduce(1, middle, BACK, true));
  }

  @Test
  void catchesWritesToTheInputAndToTheRootsData() {
    assertRefused("read-only", new Receive(1, IN));
    assertCaught("read-only", BROADCAST, schedule(round(new Receive(1, OUT))), IDLE);
  }

  @Test
  void catchesAnInputNamedInPlace() {
    assertCaught("does not have", Shape.allreduce(4, 8, true, true), RIGHT_0, RIGHT_1);
  }

  @Test
  void catchesRangesOutOfBounds() {
    assertRefused("out of bounds", new Receive(1, new Range(OUTPUT, 1, 4)));
    assertRefused("out of bounds", new Receive(1, new Range(SCRATCH, 0, 5)));
    assertRefused("out of bounds", new Send(1, new Range(INPUT, -1, 2)));
    assertRefused("out of bounds", new Send(1, new Range(INPUT, 2, Long.MAX_VALUE)));
  }

  @Test
  void catchesUnwrittenMemory() {
    assertRefused("unit 0 of SCRATCH has not been written", new Copy(TEMP, OUT));
    assertCaught(
        "rank 1 at the end: unit 2 of OUTPUT has not been written",
        BROADCAST,
        schedule(round(new Send(1, FRONT))),
        schedule(round(new Receive(0, FRONT))));
  }

  @Test
  void catchesMisplacedUnits() {
    assertCaught(
        "unit 0 of OUTPUT comes from unit 2",
        BROADCAST,
        schedule(round(new Send(1, FRONT), new Send(1, BACK))),
        schedule(round(new Receive(0, BACK), new Receive(0, FRONT))));
    assertRefused(
        "reduces unit 0 of the data with unit 2", new Copy(IN, OUT), new Reduce(FRONT, BACK, BACK));
  }

  @Test
  void catchesAMissingOrRepeatedContribution() {
    assertCaught(
        "holds the data of ranks {1}, not of 0 to 1",
        SUM, schedule(round(new Send(1, IN), new Receive(1, OUT))), RIGHT_1);
    assertCaught(
        "rank 0 twice",
        SUM,
        schedule(RIGHT_0.rounds().getFirst(), round(new Reduce(OUT, IN, OUT))),
        RIGHT_1);
  }

  @Test
  void allowsAnotherOrderOnlyForACommutativeReduction() {
    assertThat(run(SUM, exchange(1, true), exchange(0, false))).isPositive();
    assertCaught("not reduced in rank order", PRODUCT, exchange(1, true), exchange(0, false));
  }

  @Test
  void catchesRanksThatEvaluateDifferentTrees() {
    assertCaught("another expression tree", SUM, RIGHT_0, exchange(0, false));
  }

  @Test
  void catchesABarrierThatPassesOnNewsBeforeItHasThem() {
    Schedule[] ring =
        IntStream.range(0, 3)
            .mapToObj(
                rank ->
                    schedule(
                        round(
                            new Receive((rank + 2) % 3, NOTHING),
                            new Send((rank + 1) % 3, NOTHING))))
            .toArray(Schedule[]::new);
    assertCaught("rank 0 at the end: may finish before rank 1", Shape.barrier(), ring);
  }

  @Test
  void catchesTheLossOfAnyRoundOfAPlannedSchedule() {
    var shape = Shape.allreduce(100_000, 8, false, false);
    Schedule[] planned =
        IntStream.range(0, 6)
            .mapToObj(rank -> Plans.AUTO.plan(shape, rank, Placement.oneHost(6)))
            .toArray(Schedule[]::new);
    assertThat(run(shape, planned)).isPositive();
    for (int rank = 0; rank < planned.length; rank++) {
      for (int lost = 0; lost < planned[rank].rounds().size(); lost++) {
        var rounds = new ArrayList<>(planned[rank].rounds());
        rounds.remove(lost);
        Schedule[] broken = planned.clone();
        broken[rank] = new Schedule(rounds, planned[rank].scratchUnits());
        assertCaught("rank", shape, broken);
      }
    }
  }

  private static void assertRefused(String fault, Step... steps) {
    assertCaught(fault, SUM, schedule(round(steps)), IDLE);
  }

  private static void assertCaught(String fault, Shape shape, Schedule... schedules) {
    assertThatThrownBy(() -> run(shape, schedules))
        .isInstanceOf(InvalidScheduleException.class)
        .hasMessageContaining(fault);
  }

  private static double run(Shape shape, Schedule... schedules) {
    return Simulator.run(Collections.nCopies(schedules.length, shape), List.of(schedules), NETWORK);
  }

  private static Schedule exchange(int peer, boolean arrivedIsLeft) {
    return schedule(round(new Send(peer, IN), new ReceiveReduce(peer, IN, OUT, arrivedIsLeft)));
  }

  private static Schedule schedule(Round... rounds) {
    return new Schedule(List.of(rounds), TEMP.count());
  }

  private static Round round(Step... steps) {
    var local = new ArrayList<Step.Local>();
    var transfers = new ArrayList<Step.Transfer>();
    var pins = new ArrayList<Step.Pin>();
    for (Step step : steps) {
      switch (step) {
        case Step.Local localStep -> local.add(localStep);
        case Step.Transfer transfer -> transfers.add(transfer);
        case Step.Pin pin -> pins.add(pin);
      }
    }
    return new Round(pins, local, transfers, Round.Delivery.MESSAGES);
  }
}
