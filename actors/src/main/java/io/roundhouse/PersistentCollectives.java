package io.roundhouse;

import io.roundhouse.internal.collective.Run;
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
  CollectivePlan use(Run.Plan plan) {
    return new CollectivePlan(members.newSeries(), plan);
  }
}
