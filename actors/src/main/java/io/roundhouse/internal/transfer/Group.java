package io.roundhouse.internal.transfer;

import java.util.stream.IntStream;

/** A communicator's members, and the context that keeps its messages apart from all others. */
public final class Group {
  private final long context;
  private final String name;
  private final int rank;
  private final int[] worldRanks;

  public Group(long context, String name, int rank, int[] worldRanks) {
    this.context = context;
    this.name = name;
    this.rank = rank;
    this.worldRanks = worldRanks.clone();
  }

  public static Group world(int rank, int size) {
    return new Group(0, "world", rank, IntStream.range(0, size).toArray());
  }

  public long context() {
    return context;
  }

  public String name() {
    return name;
  }

  public int rank() {
    return rank;
  }

  public int ownWorldRank() {
    return worldRanks[rank];
  }

  public int size() {
    return worldRanks.length;
  }

  public int worldRank(int member) {
    return worldRanks[member];
  }
}
