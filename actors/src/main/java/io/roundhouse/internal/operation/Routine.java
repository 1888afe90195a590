package io.roundhouse.internal.operation;

import io.roundhouse.ElementType;
import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.schedules.Schedule;
import io.roundhouse.internal.schedules.Step;
import io.roundhouse.internal.wire.Signature;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that a collective call is, but for its buffers and its arithmetic: a schedule in the form in
 * which it is quickest to run. It holds nothing of the program's, so it can be kept.
 *
 * @param repeatsWork whether other ranks compute the very values that this one does
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing writes or compares them.
public record Routine(
    Signature signature,
    ElementType type,
    int unitBytes,
    Moves[] rounds,
    long scratchBytes,
    boolean repeatsWork,
    @Nullable Sequel sequel) {
  /** One round: its local steps, and then its transfers if it {@code exchanges}. */
  public record Moves(
      Move[] local, Move[] sends, Move[] receives, boolean exchanges, boolean inTurns) {}

  public static Routine of(
      Signature signature, ElementType type, int unitBytes, Schedule schedule) {
    List<Moves> rounds = new ArrayList<>();
    boolean exchanges = false;
    boolean repeatsWork = false;
    for (Round round : schedule.rounds()) {
      Moves moves = movesOf(round, unitBytes, !round.transfers().isEmpty());
      rounds.add(moves);
      exchanges |= moves.exchanges;
      repeatsWork |= mayRepeatWork(moves);
    }
    if (!exchanges) {
      // The messaging actor has to hear of every call, to compare it with the other ranks'.
      rounds.add(movesOf(new Round(List.of(), List.of()), unitBytes, true));
    }
    boolean isAllreduce = signature.operation() == Operation.ALLREDUCE.ordinal();
    return new Routine(
        signature,
        type,
        unitBytes,
        rounds.toArray(new Moves[0]),
        schedule.scratchUnits() * unitBytes,
        repeatsWork && isAllreduce,
        null);
  }

  public Routine followedBy(Sequel next) {
    return new Routine(signature, type, unitBytes, rounds, scratchBytes, repeatsWork, next);
  }

  private static Moves movesOf(Round round, int unitBytes, boolean exchanges) {
    Move[] local = new Move[round.local().size()];
    for (int i = 0; i < local.length; i++) {
      local[i] = Move.of(round.local().get(i), unitBytes);
    }
    List<Move> sends = new ArrayList<>();
    List<Move> receives = new ArrayList<>();
    for (Step step : round.transfers()) {
      (step instanceof Step.Send ? sends : receives).add(Move.of(step, unitBytes));
    }
    return new Moves(
        local,
        sends.toArray(new Move[0]),
        receives.toArray(new Move[0]),
        exchanges,
        round.inTurns());
  }

  /** It reduces parts that it has collected, or swaps operands with a peer. */
  private static boolean mayRepeatWork(Moves round) {
    for (Move move : round.local) {
      if (move.operand() != null) {
        return true;
      }
    }
    return round.sends.length == 1
        && round.receives.length == 1
        && round.receives[0].operand() != null
        && round.receives[0].peer() == round.sends[0].peer()
        && round.receives[0].operandOffset() == round.sends[0].sourceOffset();
  }
}
