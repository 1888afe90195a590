package io.roundhouse;

import io.roundhouse.internal.call.Members;
import io.roundhouse.internal.memory.Combiner;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.operation.Plan;
import io.roundhouse.internal.operation.Routine;
import io.roundhouse.internal.schedules.Neighbourhood;
import org.jspecify.annotations.Nullable;

/**
 * Plans collectives instead of starting them. Planning sends nothing, but all ranks must make their
 * plans on a communicator in the same order. That includes halo plans.
 */
public final class PersistentCollectives extends CollectiveOperations<CollectivePlan> {
  PersistentCollectives(Members members, @Nullable Neighbourhood topology) {
    super(members, topology);
  }

  @Override
  CollectivePlan use(Routine routine, Span input, Span output, @Nullable Combiner combiner) {
    return new CollectivePlan(members.newSeries(), new Plan(routine, input, output, combiner));
  }
}
