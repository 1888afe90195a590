package io.roundhouse.internal.operation;

import io.roundhouse.internal.wire.Fault;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/** A communicator's members, and the context that keeps its messages apart from all others. */
public final class Group {
  /** The world communicator's context. */
  public static final long WORLD = 0;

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
    return new Group(WORLD, "world", rank, IntStream.range(0, size).toArray());
  }

  /** The same members in another context. */
  public Group under(long otherContext) {
    return new Group(otherContext, name, rank, worldRanks);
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

  /** A member's number, and its rank in the job if that differs. */
  public String number(int member) {
    return member == worldRanks[member]
        ? Integer.toString(member)
        : member + " (world rank " + worldRanks[member] + ")";
  }

  /** A fault's reason, in which the rank that it is about has its number here. */
  public String reasonOf(Fault fault) {
    int world = fault.rank();
    String subject = "rank " + world + " ";
    int member =
        IntStream.range(0, size()).filter(it -> worldRanks[it] == world).findAny().orElse(-1);
    if (member == world || !fault.reason().contains(subject)) {
      return fault.reason();
    }
    return fault
        .reason()
        .replaceFirst(
            "(?<!world )" + subject,
            member < 0 ? "world " + subject : "rank " + number(member) + " ");
  }

  /** The members that have these ranks in the job. */
  public IntStream membersAmong(BitSet ranks) {
    return IntStream.range(0, size()).filter(member -> ranks.get(worldRanks[member]));
  }

  /** The other members' ranks in the job. */
  public BitSet others() {
    BitSet others = new BitSet();
    Arrays.stream(worldRanks).forEach(others::set);
    others.clear(ownWorldRank());
    return others;
  }
}
