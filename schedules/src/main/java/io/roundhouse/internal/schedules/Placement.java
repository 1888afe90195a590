package io.roundhouse.internal.schedules;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Which ranks of a communicator share a host: those with equal numbers here. */
public record Placement(List<Integer> hostOfRank) {
  public Placement {
    if (hostOfRank.isEmpty()) {
      throw new IllegalArgumentException("A communicator has at least one rank");
    }
    hostOfRank = List.copyOf(hostOfRank);
  }

  public static Placement of(int[] hostOfRank) {
    return new Placement(Arrays.stream(hostOfRank).boxed().toList());
  }

  public static Placement oneHost(int size) {
    return new Placement(Collections.nCopies(size, 0));
  }

  /** The number of ranks. */
  public int size() {
    return hostOfRank.size();
  }
}
