package io.roundhouse;

import io.roundhouse.internal.collective.Routine;
import io.roundhouse.internal.collective.Run;
import io.roundhouse.internal.reduction.Combiners;
import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Region;
import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.schedules.Script;
import io.roundhouse.internal.schedules.Step;
import java.util.List;

/** Ends a reduction to {@link Reduction#AVERAGE}: a local step divides the sums. */
final class Averaging {
  private Averaging() {}

  /**
   * Returns the plan as it is for any other reduction.
   *
   * @param results how many elements at the output's start hold this rank's result
   * @param ranks how many ranks have given to them
   */
  static Run.Plan ifWanted(Run.Plan sum, Reduction op, long results, int ranks) {
    if (!op.equals(Reduction.AVERAGE) || results == 0 || ranks <= 1) {
      return sum;
    }
    Range all = new Range(Region.OUTPUT, 0, results);
    Round round = new Round(List.of(new Step.Reduce(all, all, all)), List.of());
    Routine summing = sum.routine();
    Routine dividing =
        new Routine(
            summing.call(),
            Script.of(round),
            summing.type(),
            summing.unitBytes(),
            Combiners.dividing(summing.type(), ranks),
            null);
    return sum.followedBy(
        (summed, answer) ->
            answer.proceed(new Run.Plan(dividing, summed.input(), summed.output())));
  }
}
