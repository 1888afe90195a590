package io.roundhouse.internal.schedules;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Where a communicator's ranks are.
 *
 * @param hostOfRank equal for ranks that share a host
 * @param jvmOfRank equal for ranks that share a JVM, and so no memory file
 * @param remoteMemory whether they can all write into each other's memory
 */
public record Placement(List<Integer> hostOfRank, List<Integer> jvmOfRank, boolean remoteMemory) {
  public Placement {
    if (hostOfRank.isEmpty()) {
      throw new IllegalArgumentException("A communicator has at least one rank");
    }
    hostOfRank = List.copyOf(hostOfRank);
    jvmOfRank = List.copyOf(jvmOfRank);
  }

  /** Each rank is a process. */
  public static Placement of(int[] hostOfRank) {
    return new Placement(
        Arrays.stream(hostOfRank).boxed().toList(),
        IntStream.range(0, hostOfRank.length).boxed().toList(),
        false);
  }

  public static Placement oneHost(int size) {
    return of(new int[size]);
  }

  public Placement withRemoteMemory(boolean available) {
    return new Placement(hostOfRank, jvmOfRank, available);
  }

  public Placement inJvms(int[] jvms) {
    return new Placement(hostOfRank, Arrays.stream(jvms).boxed().toList(), remoteMemory);
  }

  /** That of some of its ranks, in a new order. */
  public Placement among(int[] ranks) {
    return new Placement(
        Arrays.stream(ranks).mapToObj(hostOfRank::get).toList(),
        Arrays.stream(ranks).mapToObj(jvmOfRank::get).toList(),
        remoteMemory);
  }

  public boolean spansHosts() {
    return hostOfRank.stream().anyMatch(host -> !host.equals(hostOfRank.getFirst()));
  }

  /** Whether the wire between its hosts is TCP, and so far slower than a copy within one. */
  public boolean crossesTcp() {
    return !remoteMemory && spansHosts();
  }

  /** The number of ranks. */
  public int size() {
    return hostOfRank.size();
  }
}
