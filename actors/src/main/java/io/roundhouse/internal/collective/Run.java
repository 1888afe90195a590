package io.roundhouse.internal.collective;

import io.roundhouse.internal.memory.Memory;
import io.roundhouse.internal.transfer.Group;
import io.roundhouse.internal.transfer.Outcome;

/**
 * One execution of a plan.
 *
 * @param sequence tells this call's messages from those of all others in the group
 */
public record Run(Group group, long sequence, Plan plan, Outcome<Void> outcome)
    implements CollectivePool.Command, CollectiveActor.Command {
  /** A routine bound to buffers. */
  public record Plan(Routine routine, Memory input, Memory output) {
    public Plan followedBy(Sequel sequel) {
      return new Plan(
          new Routine(
              routine.call(),
              routine.script(),
              routine.type(),
              routine.unitBytes(),
              routine.combiner(),
              sequel),
          input,
          output);
    }
  }

  @Override
  public String toString() {
    return plan.routine.call() + " on " + group.name();
  }
}
