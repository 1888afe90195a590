package io.roundhouse.internal.schedules.simulation;

import io.roundhouse.internal.schedules.Schedule;

/** What can be checked of one rank's schedule without the other ranks'. */
public final class ScheduleRules {
  private ScheduleRules() {}

  /**
   * Checks that peers are other ranks, that ranges stay within their buffers, that the input is
   * never written, and that no transfer writes what another in its round reads or writes.
   *
   * @throws InvalidScheduleException at the first broken rule
   */
  public static void check(
      Schedule schedule, int rank, int size, long inputUnits, long outputUnits) {
    var contract = Contract.open(inputUnits, outputUnits);
    var rules = new RoundRules(rank, size, contract, schedule.scratchUnits());
    for (int index = 0; index < schedule.rounds().size(); index++) {
      try {
        rules.check(schedule.rounds().get(index));
      } catch (InvalidScheduleException e) {
        throw new InvalidScheduleException("rank " + rank + " in round " + index, e);
      }
    }
  }
}
