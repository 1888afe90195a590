package io.roundhouse.internal.collective;

import io.roundhouse.internal.board.Board;
import io.roundhouse.internal.memory.Borrowed;
import io.roundhouse.internal.memory.Shelf;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.operation.Move;
import io.roundhouse.internal.operation.Routine;
import io.roundhouse.internal.operation.Run;
import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.schedules.Region;
import io.roundhouse.internal.transport.FrameMemory;
import io.roundhouse.internal.wire.Signature;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A run's buffers that stand in for its slots, on the board of a team that shares a JVM. In place
 * of the data, a step's cell then lists the pins.
 *
 * <pre>for each pin: its end in the slot | how much further it lies in its buffer | loan</pre>
 */
final class BoardLoans {
  private static final int PIN_BYTES = 16;
  private static final int SHIFT = 4;
  private static final int LOAN = 8;

  private static final Operation[] OPERATIONS = Operation.values();

  /** For less, finding a loan and waiting for its readers take longer than a copy. */
  private static final int FEWEST_BYTES = 12 << 10;

  /** Where ranks share cores, that wait costs each a further turn. */
  private static final int FEWEST_CROWDED_BYTES = 256 << 10;

  private final Shelf.@Nullable Loan[] byRegion = new Shelf.Loan[Region.values().length];
  private @Nullable Shelf shelf;

  /** The latest step whose pins are lent, or 0. */
  long lastStep;

  private long stepBefore;

  /**
   * A rank that lends has to wait for the others. So it does only in a call in which it waits for
   * them anyway, or would as a sender of messages. A scan gains more from letting its ranks run
   * ahead.
   */
  static boolean pay(Run<?> run, Routine.Moves round, boolean isCrowded) {
    if (!round.mayLend() || round.pinnedBytes() < FEWEST_BYTES) {
      return false;
    }
    if (isCrowded && Math.max(run.input.bytes(), run.output.bytes()) < FEWEST_CROWDED_BYTES) {
      return false;
    }
    Signature call = run.routine.signature();
    return switch (OPERATIONS[call.operation()]) {
      case ALLGATHER, ALLGATHERV, ALLTOALL, ALLREDUCE, REDUCE_SCATTER, REDUCE_SCATTER_BLOCK -> true;
      case BROADCAST, GATHER, SCATTER, REDUCE ->
          call.count() * run.routine.type().bytes() > run.context.seats.eagerLimit;
      default -> false;
    };
  }

  static int listBytes(Routine.Moves round) {
    return round.sends().length * PIN_BYTES;
  }

  long latestBefore(long step) {
    return lastStep < step ? lastStep : stepBefore;
  }

  void lend(Shelf own, Run<?> run, Move[] pins, long step, FrameMemory panel, int list) {
    shelf = own;
    stepBefore = lastStep;
    lastStep = step;
    int at = list;
    for (Move pin : pins) {
      int region = Objects.requireNonNull(pin.source()).ordinal();
      Shelf.Loan loan = byRegion[region];
      if (loan == null) {
        loan = own.lend(run.region(pin.source()));
        byRegion[region] = loan;
      }
      panel.putInt(at, (int) (pin.targetOffset() + pin.bytes()));
      panel.putInt(at + SHIFT, Math.toIntExact(pin.sourceOffset() - pin.targetOffset()));
      panel.putLong(at + LOAN, loan.number);
      at += PIN_BYTES;
    }
  }

  /** Does a take whose member has lent its pins. It may throw {@link Borrowed.Unavailable}. */
  static void take(Shelf own, Run<?> run, Move take, Board board, int list) {
    FrameMemory panel = board.panel(take.peer());
    int at = list;
    while (panel.getInt(at) <= take.sourceOffset()) {
      at += PIN_BYTES;
    }
    Borrowed data = own.borrow(board.shelfOf(take.peer()), panel.getLong(at + LOAN));
    long from = take.sourceOffset() + panel.getInt(at + SHIFT);
    if (take.operand() == null) {
      Span.copy(data, from, run.region(take.target()), take.targetOffset(), take.bytes());
    } else {
      run.reduce(take, 0, data, from, take.bytes());
    }
  }

  /** Once all members are done: what one of them got when it read a loan, if that failed. */
  @Nullable Throwable unreadable() {
    for (Shelf.Loan loan : byRegion) {
      if (loan != null && loan.unreadable != null) {
        return loan.unreadable;
      }
    }
    return null;
  }

  /** Unless all members are done with the last step, they must be recalled. */
  void end(boolean recalls) {
    for (int region = 0; shelf != null && region < byRegion.length; region++) {
      Shelf.Loan loan = byRegion[region];
      if (loan != null) {
        if (recalls) {
          shelf.recall(loan);
        }
        shelf.remove(loan);
        byRegion[region] = null;
      }
    }
    shelf = null;
    lastStep = stepBefore = 0;
  }
}
