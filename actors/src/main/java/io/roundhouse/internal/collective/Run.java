package io.roundhouse.internal.collective;

import io.roundhouse.ElementType;
import io.roundhouse.internal.matching.Call;
import io.roundhouse.internal.matching.Group;
import io.roundhouse.internal.matching.Outcome;
import io.roundhouse.internal.memory.Combiner;
import io.roundhouse.internal.memory.Memory;
import io.roundhouse.internal.schedules.Schedule;
import org.jspecify.annotations.Nullable;

/**
 * One execution of a schedule.
 *
 * @param sequence tells this call's messages from those of all others in the group
 */
public record Run(Group group, long sequence, Plan plan, Outcome<Void> outcome) {
  /** A schedule bound to buffers. The call's {@code toString} names it in errors. */
  public record Plan(
      Call call,
      Schedule schedule,
      Memory input,
      Memory output,
      ElementType type,
      int unitBytes,
      @Nullable Combiner combiner) {
    long scratchBytes() {
      return schedule.scratchUnits() * unitBytes;
    }
  }

  @Override
  public String toString() {
    return plan.call() + " on " + group.name();
  }
}
