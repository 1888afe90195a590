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

/**
 * A schedule being written. Steps join the open round, and empty rounds are left out. The schedule
 * gets as much scratch as its steps name.
 */
final class Draft {
  private final List<Round> rounds = new ArrayList<>();
  private final List<Step.Local> local = new ArrayList<>();
  private final List<Step.Transfer> transfers = new ArrayList<>();
  private IntUnaryOperator rankOfPeer = IntUnaryOperator.identity();
  private final Tuning tuning;
  private Round.Delivery delivery = Round.Delivery.MESSAGES;
  private long scratchUnits;

  Draft(Tuning tuning) {
    this.tuning = tuning;
  }

  Tuning tuning() {
    return tuning;
  }

  /** Sets how the transfers of the open round and all later ones travel. */
  Draft by(Round.Delivery how) {
    delivery = how;
    return this;
  }

  /** Copies before the round's transfers, unless there is nothing to move. */
  Draft copy(Range source, Range target) {
    if (source.count() > 0 && !source.equals(target)) {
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
    if (!local.isEmpty() || !transfers.isEmpty()) {
      rounds.add(new Round(local, transfers, delivery));
      local.clear();
      transfers.clear();
    }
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

  Schedule finish() {
    endRound();
    return new Schedule(rounds, scratchUnits);
  }

  private Range use(Range range) {
    if (range.region() == SCRATCH) {
      scratchUnits = Math.max(scratchUnits, range.offset() + range.count());
    }
    return range;
  }
}
