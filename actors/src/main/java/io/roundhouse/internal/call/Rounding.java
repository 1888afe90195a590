package io.roundhouse.internal.call;

import io.roundhouse.internal.memory.Narrowed;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.operation.Plan;
import io.roundhouse.internal.operation.Routine;
import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Region;
import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.schedules.Schedule;
import io.roundhouse.internal.schedules.Step;
import java.util.List;

/** Leaves a rank with the bits that the others have got, where its floats travel in 16 bits. */
final class Rounding {
  private Rounding() {}

  /** Leaves any other plan as it is. So it does an average's, which rounds before it divides. */
  static Plan after(Plan plan) {
    Span output = plan.output();
    Routine first = plan.routine();
    if (!(output instanceof Narrowed) || output.isReadOnly() || first.sequel() != null) {
      return plan;
    }
    Range all = new Range(Region.OUTPUT, 0, output.count());
    Schedule copying = Schedule.of(new Round(List.of(new Step.Copy(all, all)), List.of()));
    Routine routine = Routine.of(first.signature(), first.type(), first.unitBytes(), copying);
    return plan.then(() -> new Plan(routine, output, output, null));
  }
}
