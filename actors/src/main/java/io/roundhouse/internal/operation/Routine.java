package io.roundhouse.internal.operation;

import io.roundhouse.ElementType;
import io.roundhouse.internal.schedules.Digest;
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
 * @param onBoard what an ordinary call runs instead, once its communicator has a board
 */
@SuppressWarnings("ArrayRecordComponent") // Nothing writes or compares them.
public record Routine(
    Signature signature,
    ElementType type,
    int unitBytes,
    Moves[] rounds,
    long scratchBytes,
    boolean repeatsWork,
    @Nullable Sequel sequel,
    @Nullable OnBoard onBoard) {

  /**
   * One round: its local steps, and then its transfers if it {@code exchanges}. On a board, its
   * {@code sends} are pins, and come first.
   *
   * @param pinnedBytes up to the end of the last pin
   * @param mayLend whether its pins stay unchanged during the round, and so can be read where they
   *     lie
   * @param overwritesPins whether it may write where earlier rounds have pinned from
   */
  public record Moves(
      Move[] local,
      Move[] sends,
      Move[] receives,
      boolean exchanges,
      boolean inTurns,
      boolean isFanned,
      boolean isOnBoard,
      int pinnedBytes,
      int takenBytes,
      boolean mayLend,
      boolean overwritesPins) {}

  /**
   * A call's form on a board. All but the routine is the same for the whole team.
   *
   * @param steps how many of its rounds are on the board
   * @param isUrgent whether the call does not wait for its communicator to earn the board
   */
  public record OnBoard(Routine routine, int[] team, int steps, long digest, boolean isUrgent) {}

  public static Routine of(
      Signature signature, ElementType type, int unitBytes, Schedule schedule) {
    List<Moves> rounds = new ArrayList<>();
    PinnedRanges pinned = new PinnedRanges();
    boolean meets = false;
    boolean repeatsWork = false;
    for (Round round : schedule.rounds()) {
      Moves moves = movesOf(round, unitBytes, !round.transfers().isEmpty(), pinned);
      rounds.add(moves);
      meets |= moves.exchanges || moves.isOnBoard;
      // In several rounds on a board, the ranks share the work.
      repeatsWork |= moves.isOnBoard ? schedule.rounds().size() == 1 : mayRepeatWork(moves);
    }
    if (!meets) {
      // The messaging actor has to hear of every call, to compare it with the other ranks'.
      rounds.add(movesOf(new Round(List.of(), List.of()), unitBytes, true, pinned));
    }
    boolean isAllreduce = signature.operation() == Operation.ALLREDUCE.ordinal();
    return new Routine(
        signature,
        type,
        unitBytes,
        rounds.toArray(new Moves[0]),
        schedule.scratchUnits() * unitBytes,
        repeatsWork && isAllreduce,
        null,
        null);
  }

  /** Adds a schedule for the board, unless this rank has no team there. */
  public Routine orOnBoard(Schedule schedule, boolean isUrgent) {
    if (schedule.team().isEmpty()) {
      return this;
    }
    Routine other = of(signature, type, unitBytes, schedule);
    int steps = 0;
    for (Moves round : other.rounds) {
      steps += round.isOnBoard ? 1 : 0;
    }
    int[] team = new int[schedule.team().size()];
    for (int place = 0; place < team.length; place++) {
      team[place] = schedule.team().get(place);
    }
    // An empty buffer's type says nothing.
    long digest =
        Digest.of(
            signature.call(), signature.count(), signature.count() == 0 ? 0 : unitBytes, steps);
    return new Routine(
        signature,
        type,
        unitBytes,
        rounds,
        scratchBytes,
        repeatsWork || other.repeatsWork,
        null,
        new OnBoard(other, team, steps, digest, isUrgent));
  }

  public Routine followedBy(Sequel next) {
    OnBoard other =
        onBoard == null
            ? null
            : new OnBoard(
                onBoard.routine.followedBy(next),
                onBoard.team,
                onBoard.steps,
                onBoard.digest,
                onBoard.isUrgent);
    return new Routine(signature, type, unitBytes, rounds, scratchBytes, repeatsWork, next, other);
  }

  private static Moves movesOf(
      Round round, int unitBytes, boolean exchanges, PinnedRanges earlier) {
    Move[] local = new Move[round.local().size()];
    long taken = 0;
    for (int i = 0; i < local.length; i++) {
      local[i] = Move.of(round.local().get(i), unitBytes);
      taken += local[i].source() == null ? local[i].bytes() : 0;
    }
    List<Move> sends = new ArrayList<>();
    List<Move> receives = new ArrayList<>();
    for (Step step : round.transfers()) {
      (step instanceof Step.Send ? sends : receives).add(Move.of(step, unitBytes));
    }
    long pinned = 0;
    for (Step.Pin pin : round.pins()) {
      sends.add(Move.of(pin, unitBytes));
      pinned = Math.max(pinned, (pin.at() + pin.source().count()) * unitBytes);
    }
    boolean overwritesPins = round.isOnBoard() && earlier.mayBeWrittenBy(round);
    return new Moves(
        local,
        sends.toArray(new Move[0]),
        receives.toArray(new Move[0]),
        exchanges,
        round.inTurns(),
        round.delivery() == Round.Delivery.FANNED,
        round.isOnBoard(),
        (int) pinned,
        (int) taken,
        !round.pins().isEmpty() && earlier.addIfUnwritten(round),
        overwritesPins);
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
