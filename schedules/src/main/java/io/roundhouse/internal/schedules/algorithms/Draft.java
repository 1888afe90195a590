package io.roundhouse.internal.schedules.algorithms;

import static io.roundhouse.internal.schedules.Region.SCRATCH;

import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.schedules.Schedule;
import io.roundhouse.internal.schedules.Step;
import io.roundhouse.internal.schedules.tuning.Tuning;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;

/**
 * A schedule being written. Steps join the open round, and empty rounds are left out. The schedule
 * gets as much scratch as its steps name.
 */
final class Draft {
  private final List<Round> rounds = new ArrayList<>();
  private final List<Step.Pin> pins = new ArrayList<>();
  private final List<Step.Local> local = new ArrayList<>();
  private final List<Step.Transfer> transfers = new ArrayList<>();
  private IntUnaryOperator rankOfPeer = IntUnaryOperator.identity();
  private UnaryOperator<Range> view = UnaryOperator.identity();
  private final Tuning tuning;
  private Round.Delivery delivery = Round.Delivery.MESSAGES;
  private long scratchUnits;
  private List<Integer> boardTeam = List.of();

  Draft(Tuning tuning) {
    this.tuning = tuning;
  }

  Tuning tuning() {
    return tuning;
  }

  /** Gives this rank a board, which it shares with these. */
  Draft withBoard(List<Integer> team) {
    boardTeam = team;
    return this;
  }

  boolean hasBoard() {
    return !boardTeam.isEmpty();
  }

  /** Ends the open round, and opens one on the board, which counts even if it stays empty. */
  Draft boardRound() {
    endRound();
    return by(Round.Delivery.BOARD);
  }

  /** Pins before all other steps of the round. */
  Draft pin(Range named, long at) {
    Range source = use(named);
    Step.Pin last = pins.isEmpty() ? null : pins.getLast();
    if (last != null
        && last.at() + last.source().count() == at
        && last.source().region() == source.region()
        && last.source().offset() + last.source().count() == source.offset()) {
      long count = pins.removeLast().source().count() + source.count();
      pins.add(new Step.Pin(new Range(source.region(), last.source().offset(), count), last.at()));
    } else {
      pins.add(new Step.Pin(source, at));
    }
    return this;
  }

  Draft take(int place, long at, Range target) {
    local.add(new Step.Take(place, at, use(target)));
    return this;
  }

  Draft takeReduce(int place, long at, Range operand, Range target, boolean arrivedIsLeft) {
    local.add(new Step.TakeReduce(place, at, use(operand), use(target), arrivedIsLeft));
    return this;
  }

  /** Sets how the transfers of the open round and all later ones travel. */
  Draft by(Round.Delivery how) {
    delivery = how;
    return this;
  }

  /** Copies before the round's transfers, unless there is nothing to move. */
  Draft copy(Range source, Range target) {
    if (source.count() > 0 && !view.apply(source).equals(view.apply(target))) {
      local.add(new Step.Copy(use(source), use(target)));
    }
    return this;
  }

  /** Reduces before the round's transfers. */
  Draft reduce(Range left, Range right, Range target) {
    if (target.count() > 0) {
      local.add(new Step.Reduce(use(left), use(right), use(target)));
    }
    return this;
  }

  Draft send(int peer, Range source) {
    transfers.add(new Step.Send(rankOfPeer.applyAsInt(peer), use(source)));
    return this;
  }

  Draft receive(int peer, Range target) {
    transfers.add(new Step.Receive(rankOfPeer.applyAsInt(peer), use(target)));
    return this;
  }

  Draft receiveReduce(int peer, Range operand, Range target, boolean arrivedIsLeft) {
    transfers.add(
        new Step.ReceiveReduce(
            rankOfPeer.applyAsInt(peer), use(operand), use(target), arrivedIsLeft));
    return this;
  }

  void endRound() {
    boolean isOnBoard = delivery == Round.Delivery.BOARD;
    if (isOnBoard || !local.isEmpty() || !transfers.isEmpty()) {
      rounds.add(new Round(pins, local, transfers, delivery));
      pins.clear();
      local.clear();
      transfers.clear();
    }
    delivery = isOnBoard ? Round.Delivery.MESSAGES : delivery;
  }

  /** Ends the round if it has a window's worth of transfers. */
  void endRoundIfFull() {
    if (transfers.size() >= tuning.window()) {
      endRound();
    }
  }

  /**
   * Writes a phase in rounds of its own, if the rank is in the team. The phase is given the rank's
   * index in the team, and names its peers by theirs.
   */
  void among(List<Integer> team, int rank, IntConsumer phase) {
    int member = team.indexOf(rank);
    if (member >= 0) {
      IntUnaryOperator outer = rankOfPeer;
      endRound();
      rankOfPeer = peer -> outer.applyAsInt(team.get(peer));
      phase.accept(member);
      rankOfPeer = outer;
      endRound();
    }
  }

  /**
   * Writes a phase whose buffers are parts of this call's.
   *
   * @param scratchInUse the units before the phase's own scratch
   */
  void on(Range input, Range output, long scratchInUse, Runnable phase) {
    UnaryOperator<Range> outer = view;
    view =
        range ->
            outer.apply(
                new Stretch(range.offset(), range.count())
                    .of(
                        switch (range.region()) {
                          case INPUT -> input;
                          case OUTPUT -> output;
                          case SCRATCH -> new Range(SCRATCH, scratchInUse, 0);
                        }));
    phase.run();
    view = outer;
  }

  Schedule finish() {
    endRound();
    return new Schedule(rounds, scratchUnits, boardTeam);
  }

  private Range use(Range named) {
    Range range = view.apply(named);
    if (range.region() == SCRATCH) {
      scratchUnits = Math.max(scratchUnits, range.offset() + range.count());
    }
    return range;
  }
}
