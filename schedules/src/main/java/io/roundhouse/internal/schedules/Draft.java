package io.roundhouse.internal.schedules;

import java.util.ArrayList;
import java.util.List;

/** A schedule being written. Steps join the open round, and empty rounds are left out. */
final class Draft {
  private final List<Round> rounds = new ArrayList<>();
  private final List<Step.Local> local = new ArrayList<>();
  private final List<Step.Transfer> transfers = new ArrayList<>();
  private long scratchUnits;

  /** Reserves the first units of scratch. */
  Range scratch(long count) {
    scratchUnits = Math.max(scratchUnits, count);
    return new Range(Region.SCRATCH, 0, count);
  }

  /** Copies before the round's transfers, unless there is nothing to move. */
  Draft copy(Range source, Range target) {
    if (source.count() > 0 && !source.equals(target)) {
      local.add(new Step.Copy(source, target));
    }
    return this;
  }

  Draft send(int peer, Range source) {
    transfers.add(new Step.Send(peer, source));
    return this;
  }

  Draft receive(int peer, Range target) {
    transfers.add(new Step.Receive(peer, target));
    return this;
  }

  Draft receiveReduce(int peer, Range operand, Range target, boolean arrivedIsLeft) {
    transfers.add(new Step.ReceiveReduce(peer, operand, target, arrivedIsLeft));
    return this;
  }

  void endRound() {
    if (!local.isEmpty() || !transfers.isEmpty()) {
      rounds.add(new Round(local, transfers));
      local.clear();
      transfers.clear();
    }
  }

  Schedule finish() {
    endRound();
    return new Schedule(rounds, scratchUnits);
  }
}
