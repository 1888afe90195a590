package io.roundhouse.internal.schedules.algorithms;

import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.schedules.Shape;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;

/** The ranks in groups that share a host. Groups and their members are in rank order. */
record Hosts(List<List<Integer>> groups) {
  /** Among more hosts, a ring of all ranks sends hardly more over each link than leaders would. */
  private static final int FEW = 8;

  /** One group for each host. */
  static Hosts of(Placement placement) {
    var groups = new LinkedHashMap<Integer, List<Integer>>();
    for (int rank = 0; rank < placement.size(); rank++) {
      groups.computeIfAbsent(placement.hostOfRank().get(rank), _ -> new ArrayList<>()).add(rank);
    }
    return new Hosts(List.copyOf(groups.values()));
  }

  /** One group for each run of consecutive ranks on a host, so that rank order can be kept. */
  static Hosts inRuns(Placement placement) {
    List<Integer> hosts = placement.hostOfRank();
    var groups = new ArrayList<List<Integer>>();
    for (int rank = 0; rank < hosts.size(); rank++) {
      if (rank == 0 || !hosts.get(rank).equals(hosts.get(rank - 1))) {
        groups.add(new ArrayList<>());
      }
      groups.getLast().add(rank);
    }
    return new Hosts(groups);
  }

  static Hosts forReducing(Shape shape, Placement placement) {
    return shape.commutative() ? of(placement) : inRuns(placement);
  }

  /** Whether there are several groups, and some have several ranks. */
  boolean haveTwoLevels() {
    return groups.size() > 1 && groups.stream().anyMatch(group -> group.size() > 1);
  }

  /** Whether even large data should cross the network between leaders alone. */
  boolean favourLeaders(Placement placement) {
    return haveTwoLevels() && placement.crossesTcp() && groups.size() <= FEW;
  }

  /** Whether each group is a run of ranks, so that a ring or chain crosses few links. */
  boolean areConsecutive() {
    return groups.stream().allMatch(group -> group.getLast() - group.getFirst() < group.size());
  }

  List<Integer> groupOf(int rank) {
    return groups.stream().filter(group -> group.contains(rank)).findFirst().orElseThrow();
  }

  /** Each group's first rank. */
  List<Integer> leaders() {
    return leaders(0);
  }

  /** The root for its group, and the first rank for each other. */
  List<Integer> leaders(int root) {
    return groups.stream().map(group -> leader(group, root)).toList();
  }

  static int leader(List<Integer> group, int root) {
    return group.contains(root) ? root : group.getFirst();
  }
}
