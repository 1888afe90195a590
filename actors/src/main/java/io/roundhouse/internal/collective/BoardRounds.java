package io.roundhouse.internal.collective;

import io.roundhouse.internal.board.Board;
import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.memory.Borrowed;
import io.roundhouse.internal.memory.Shelf;
import io.roundhouse.internal.observe.Recorded;
import io.roundhouse.internal.observe.RoundEvent;
import io.roundhouse.internal.operation.Move;
import io.roundhouse.internal.operation.Routine;
import io.roundhouse.internal.operation.Run;
import io.roundhouse.internal.operation.Seat;
import io.roundhouse.internal.operation.Seats;
import io.roundhouse.internal.wire.Fault;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A collective actor's way through the rounds that are on a board. */
final class BoardRounds {
  /** Why it has stopped. */
  enum Pause {
    /** The run has failed, or its next round, if it has one, is not on the board. */
    NONE,
    /** The seat will wake the actor. */
    BLOCKED,
    SLICE_ENDED
  }

  private static final int NOT_PINNED = -1;

  private final BoardLoans loans = new BoardLoans();
  private final boolean isCrowded;
  private int nextMove = NOT_PINNED;
  private @Nullable RoundEvent event;

  BoardRounds(boolean isCrowded) {
    this.isCrowded = isCrowded;
  }

  /** For a run whose seat has its turn. */
  Pause perform(Run<?> run, Seat seat) {
    Seats seats = run.context.seats;
    Board board = seats.board();
    Routine.Moves[] rounds = run.routine.rounds();
    long budget = EventLoop.SLICE_BYTES;
    while (budget > 0) {
      Routine.Moves round = rounds[run.rounds];
      if (nextMove == NOT_PINNED) {
        if (round.sends().length > 0 && !pin(run, seat, board, round)) {
          return run.failure == null ? block(run, seat, board.awaited()) : Pause.NONE;
        }
        if (Recorded.rounds()) {
          event =
              CollectiveActor.begin(
                  run, run.rounds + 1, round.sends().length + round.local().length);
        }
        budget -= loans.lastStep == seat.step ? 0 : round.pinnedBytes();
        nextMove = 0;
      }
      if (round.overwritesPins() && !board.areAllDone(loans.latestBefore(seat.step))) {
        return block(run, seat, board.awaited());
      }
      for (Move[] moves = round.local(); nextMove < moves.length; nextMove++) {
        if (budget <= 0) {
          return Pause.SLICE_ENDED;
        }
        Move move = moves[nextMove];
        int at = move.source() != null ? 0 : board.find(move.peer(), seat.step, seat.digest);
        if (at < 0) {
          return at == Board.NOT_YET
              ? block(run, seat, move.peer())
              : fail(run, seats.mismatchWith(move.peer()));
        }
        try {
          perform(run, move, board, at);
        } catch (Borrowed.Unavailable e) {
          // After a recall, the news of a revocation or of the member's end follows.
          return e.getCause() == null
              ? block(run, seat, move.peer())
              : fail(run, Fault.unreadable(e.getCause()));
        } catch (RuntimeException | Error e) {
          return fail(run, move.faultOf(e));
        }
        budget -= move.bytes();
      }
      if (loans.lastStep > 0
          && (run.rounds + 1 == rounds.length || !rounds[run.rounds + 1].isOnBoard())) {
        board.finish(seat.step);
        if (!board.areAllDone(loans.lastStep)) {
          return block(run, seat, board.awaited());
        }
        Throwable unreadable = loans.unreadable();
        loans.end(false);
        if (unreadable != null) {
          return fail(run, Fault.unreadable(unreadable));
        }
      }
      endRound();
      run.rounds++;
      if (!seats.endRound(seat, round) || !rounds[run.rounds].isOnBoard()) {
        return Pause.NONE;
      }
    }
    return Pause.SLICE_ENDED;
  }

  /** For a run that has failed. Afterwards no member reads its buffers. */
  void abandon() {
    loans.end(true);
    endRound();
  }

  private void endRound() {
    nextMove = NOT_PINNED;
    if (event != null) {
      event.commit();
      event = null;
    }
  }

  /** Returns false if there is no room yet, or the run has failed. */
  private boolean pin(Run<?> run, Seat seat, Board board, Routine.Moves round) {
    Shelf shelf = run.context.seats.shelf;
    if (shelf != null && !BoardLoans.pay(run, round, isCrowded)) {
      shelf = null;
    }
    int at =
        board.claim(seat.step, shelf != null ? BoardLoans.listBytes(round) : round.pinnedBytes());
    if (at == Board.NOT_YET) {
      return false;
    }
    if (shelf != null) {
      loans.lend(shelf, run, round.sends(), seat.step, board.own, at);
      board.pin(seat.step, seat.digest, at + Board.LENT);
      return true;
    }
    try {
      for (Move pin : round.sends()) {
        if (pin.bytes() > 0) {
          run.region(pin.source())
              .read(
                  pin.sourceOffset(), board.own, at + (int) pin.targetOffset(), (int) pin.bytes());
        }
      }
    } catch (RuntimeException | Error e) {
      run.giveUp(Fault.unreadable(e));
      return false;
    }
    board.pin(seat.step, seat.digest, at);
    return true;
  }

  /** For a take, its peer's data of this step lies at {@code slot}. */
  private static void perform(Run<?> run, Move move, Board board, int slot) {
    if (move.bytes() == 0) {
      return;
    }
    int at = slot + (int) move.sourceOffset();
    if (move.source() != null) {
      run.perform(move, 0, move.bytes());
    } else if (slot >= Board.LENT) {
      BoardLoans.take(
          Objects.requireNonNull(run.context.seats.shelf), run, move, board, slot - Board.LENT);
    } else if (move.operand() == null) {
      run.region(move.target())
          .write(move.targetOffset(), board.panel(move.peer()), at, (int) move.bytes());
    } else {
      run.reduce(move, board.panel(move.peer()), at);
    }
  }

  private static Pause block(Run<?> run, Seat seat, int place) {
    Fault departure = run.context.seats.block(seat, place);
    return departure == null ? Pause.BLOCKED : fail(run, departure);
  }

  private static Pause fail(Run<?> run, Fault fault) {
    run.giveUp(fault);
    return Pause.NONE;
  }
}
