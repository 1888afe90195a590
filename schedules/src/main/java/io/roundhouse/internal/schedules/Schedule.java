package io.roundhouse.internal.schedules;

import java.util.List;

/**
 * One rank's part in a collective. It holds no buffers, so it can be cached and run again.
 *
 * @param team the ranks that share its board, in order; empty if it uses none
 */
public record Schedule(List<Round> rounds, long scratchUnits, List<Integer> team) {
  public Schedule {
    rounds = List.copyOf(rounds);
    team = List.copyOf(team);
  }

  public Schedule(List<Round> rounds, long scratchUnits) {
    this(rounds, scratchUnits, List.of());
  }

  /** One round, which needs no scratch memory. */
  public static Schedule of(Round round) {
    return new Schedule(List.of(round), 0);
  }

  /** For ranks that know that they agree on which transfers are empty. */
  public Schedule withoutEmptyTransfers() {
    return new Schedule(
        rounds.stream()
            .map(
                round ->
                    new Round(
                        round.local(),
                        round.transfers().stream().filter(Schedule::carriesData).toList(),
                        round.delivery()))
            .filter(round -> !round.local().isEmpty() || !round.transfers().isEmpty())
            .toList(),
        scratchUnits);
  }

  /** The same in a larger communicator, where this one's ranks have these numbers. */
  public Schedule among(int[] ranks) {
    return new Schedule(
        rounds.stream()
            .map(
                round ->
                    new Round(
                        round.local(),
                        round.transfers().stream()
                            .map(step -> step.with(ranks[step.peer()]))
                            .toList(),
                        round.delivery()))
            .toList(),
        scratchUnits);
  }

  private static boolean carriesData(Step.Transfer transfer) {
    Range range =
        switch (transfer) {
          case Step.Send send -> send.source();
          case Step.Receive receive -> receive.target();
          case Step.ReceiveReduce receive -> receive.target();
        };
    return range.count() > 0;
  }
}
