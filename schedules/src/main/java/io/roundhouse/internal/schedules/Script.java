package io.roundhouse.internal.schedules;

import java.util.ArrayList;
import java.util.List;

/** A schedule in the form in which it is quickest to run: its steps in arrays, sorted by kind. */
public final class Script {
  /** One round: its local steps, and then its transfers if it {@code exchanges}. */
  @SuppressWarnings("ArrayRecordComponent") // Nothing writes or compares them.
  public record Steps(
      Step.Local[] local,
      boolean exchanges,
      Step.Send[] sends,
      Step.Transfer[] receives,
      Round.Delivery delivery) {}

  public final Steps[] rounds;
  public final long scratchUnits;

  public Script(Schedule schedule) {
    List<Steps> all = new ArrayList<>();
    boolean anyExchanges = false;
    for (Round round : schedule.rounds()) {
      all.add(sort(round, !round.transfers().isEmpty()));
      anyExchanges |= !round.transfers().isEmpty();
    }
    if (!anyExchanges) {
      // The messaging actor has to hear of every call, to compare it with the other ranks'.
      all.add(sort(new Round(List.of(), List.of()), true));
    }
    rounds = all.toArray(new Steps[0]);
    scratchUnits = schedule.scratchUnits();
  }

  /** One round, which needs no scratch memory. */
  public static Script of(Round round) {
    return new Script(new Schedule(List.of(round), 0));
  }

  private static Steps sort(Round round, boolean exchanges) {
    List<Step.Send> sends = new ArrayList<>();
    List<Step.Transfer> receives = new ArrayList<>();
    for (Step.Transfer step : round.transfers()) {
      if (step instanceof Step.Send send) {
        sends.add(send);
      } else {
        receives.add(step);
      }
    }
    return new Steps(
        round.local().toArray(new Step.Local[0]),
        exchanges,
        sends.toArray(new Step.Send[0]),
        receives.toArray(new Step.Transfer[0]),
        round.delivery());
  }

  /**
   * Whether other ranks may compute the very values that this one does: it swaps operands with a
   * peer, or reduces parts that it has collected.
   */
  public boolean mayRepeatOthersWork() {
    for (Steps round : rounds) {
      for (Step.Local step : round.local) {
        if (step instanceof Step.Reduce) {
          return true;
        }
      }
      if (round.sends.length == 1
          && round.receives.length == 1
          && round.receives[0] instanceof Step.ReceiveReduce swap
          && swap.peer() == round.sends[0].peer()
          && swap.operand().offset() == round.sends[0].source().offset()) {
        return true;
      }
    }
    return false;
  }
}
