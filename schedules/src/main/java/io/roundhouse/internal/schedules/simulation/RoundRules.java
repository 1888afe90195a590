package io.roundhouse.internal.schedules.simulation;

import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Region;
import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.schedules.Step;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rules that each of one rank's rounds must keep, whatever the other ranks do. */
record RoundRules(int rank, int size, Contract contract, long scratchUnits) {
  RoundRules {
    if (scratchUnits < 0) {
      throw new InvalidScheduleException(
          "rank " + rank + " has " + scratchUnits + " units of scratch");
    }
  }

  void check(Round round) {
    if (round.isOnBoard() ? !round.transfers().isEmpty() : !round.pins().isEmpty()) {
      throw new InvalidScheduleException("a round has either transfers or a board");
    }
    round.pins().forEach(this::check);
    round.local().forEach(this::check);
    List<Step.Transfer> transfers = round.transfers();
    for (int index = 0; index < transfers.size(); index++) {
      Step.Transfer transfer = transfers.get(index);
      if (transfer.peer() < 0 || transfer.peer() >= size || transfer.peer() == rank) {
        throw broken(transfer, "needs another rank of the communicator as its peer");
      }
      check(transfer);
      for (int earlier = 0; earlier < index; earlier++) {
        Step.Transfer other = transfers.get(earlier);
        if (disturbs(transfer, other) || disturbs(other, transfer)) {
          throw broken(transfer, "conflicts with " + other);
        }
      }
    }
  }

  private void check(Step step) {
    switch (step) {
      case Step.Pin pin -> checkBounds(step, pin.source());
      case Step.Take take -> checkTarget(step, take.target());
      case Step.TakeReduce take -> {
        checkTarget(step, take.target());
        checkOperand(step, take.operand(), take.target());
      }
      case Step.Send send -> checkBounds(step, send.source());
      case Step.Receive receive -> checkTarget(step, receive.target());
      case Step.ReceiveReduce reduce -> {
        checkTarget(step, reduce.target());
        checkOperand(step, reduce.operand(), reduce.target());
      }
      case Step.Copy copy -> {
        checkTarget(step, copy.target());
        checkOperand(step, copy.source(), copy.target());
        if (copy.source().overlaps(copy.target())) {
          throw broken(step, "overlaps its target");
        }
      }
      case Step.Reduce reduce -> {
        checkTarget(step, reduce.target());
        checkOperand(step, reduce.left(), reduce.target());
        checkOperand(step, reduce.right(), reduce.target());
      }
    }
  }

  private void checkOperand(Step step, Range operand, Range target) {
    checkBounds(step, operand);
    if (operand.count() != target.count()) {
      throw broken(step, "has ranges of different counts");
    }
    if (operand.overlaps(target) && operand.offset() != target.offset()) {
      throw broken(step, "overlaps its target");
    }
  }

  private void checkTarget(Step step, Range target) {
    boolean readOnly = target.region() == Region.INPUT;
    for (Range untouched : contract.untouched()) {
      readOnly |= untouched.overlaps(target);
    }
    if (readOnly) {
      throw broken(step, "writes to read-only memory");
    }
    checkBounds(step, target);
  }

  private void checkBounds(Step step, Range range) {
    long length = scratchUnits;
    if (range.region() != Region.SCRATCH) {
      Long buffer = contract.buffers().get(range.region());
      if (buffer == null) {
        throw broken(step, "names a region that this call does not have");
      }
      length = buffer;
    }
    if (range.offset() < 0 || range.count() < 0 || range.count() > length - range.offset()) {
      throw broken(step, "is out of bounds: " + range.region() + " has " + length + " units");
    }
  }

  private static boolean disturbs(Step.Transfer writer, Step.Transfer other) {
    Range target = target(writer);
    return target != null
        && switch (other) {
          case Step.Send send -> target.overlaps(send.source());
          case Step.Receive receive -> target.overlaps(receive.target());
          case Step.ReceiveReduce reduce ->
              target.overlaps(reduce.operand()) || target.overlaps(reduce.target());
        };
  }

  private static @Nullable Range target(Step.Transfer transfer) {
    return switch (transfer) {
      case Step.Send _ -> null;
      case Step.Receive receive -> receive.target();
      case Step.ReceiveReduce reduce -> reduce.target();
    };
  }

  private static InvalidScheduleException broken(Step step, String how) {
    return new InvalidScheduleException(step + " " + how);
  }
}
