package io.roundhouse.internal.schedules.model;

import io.roundhouse.internal.config.Profile;
import io.roundhouse.internal.schedules.Placement;
import java.util.List;
import java.util.Set;

/** How ranks lie on hosts. Times that were measured in one way say little of another. */
enum Spread {
  ONE_HOST,
  ONE_RANK_A_HOST,
  /** Several hosts, each with a run of consecutive ranks. */
  RUNS,
  SCATTERED;

  static Spread of(Profile.Origin origin) {
    return of(origin.ranks(), origin.hosts(), origin.hosts());
  }

  static Spread of(Placement placement) {
    List<Integer> hosts = placement.hostOfRank();
    int runs = 1;
    for (int rank = 1; rank < hosts.size(); rank++) {
      if (!hosts.get(rank).equals(hosts.get(rank - 1))) {
        runs++;
      }
    }
    return of(hosts.size(), Set.copyOf(hosts).size(), runs);
  }

  private static Spread of(int ranks, int hosts, int runs) {
    if (hosts == 1) {
      return ONE_HOST;
    }
    if (hosts == ranks) {
      return ONE_RANK_A_HOST;
    }
    return runs == hosts ? RUNS : SCATTERED;
  }

  boolean hasTwoLevels() {
    return this == RUNS || this == SCATTERED;
  }
}
