package io.roundhouse;

import io.roundhouse.internal.job.Job;
import io.roundhouse.internal.matching.Group;
import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.schedules.Planner;

/** What a communicator is made of. */
record Membership(Job job, Group group, Planner planner, Placement placement) {
  void requireRank(String role, int rank) {
    if (rank < 0 || rank >= group.size()) {
      throw new IllegalArgumentException(
          "The %s is %d, but %s has the ranks 0 to %d"
              .formatted(role, rank, group.name(), group.size() - 1));
    }
  }
}
