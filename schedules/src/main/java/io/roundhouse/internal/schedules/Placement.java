package io.roundhouse.internal.schedules;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/**
 * Where a communicator's ranks are.
 *
 * @param hostOfRank equal for ranks that share a host
 * @param remoteMemory whether they can all write into each other's memory
 */
public record Placement(List<Integer> hostOfRank, boolean remoteMemory) {
  public Placement {
    if (hostOfRank.isEmpty()) {
      throw new IllegalArgumentException("A communicator has at least one rank");
    }
    hostOfRank = List.copyOf(hostOfRank);
  }

  public static Placement of(int[] hostOfRank) {
    return new Placement(Arrays.stream(hostOfRank).boxed().toList(), false);
  }

  public static Placement oneHost(int size) {
    return new Placement(Collections.nCopies(size, 0), false);
  }

  public Placement withRemoteMemory(boolean available) {
    return new Placement(hostOfRank, available);
  }

  public boolean spansHosts() {
    return hostOfRank.stream().anyMatch(host -> !host.equals(hostOfRank.getFirst()));
  }

  /** The number of ranks. */
  public int size() {
    return hostOfRank.size();
  }
}
