package mpi;

import io.roundhouse.Communicator;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An ordered set of the job's ranks. */
public class Group implements Freeable {
  private static final int NOBODY = -1;

  static final Group EMPTY = new Group(new int[0], NOBODY);

  private final int[] worldRanks;

  /** The caller's world rank, which the empty group does not know. */
  private final int self;

  private boolean freed;

  private Group(int[] worldRanks, int self) {
    this.worldRanks = worldRanks;
    this.self = self;
  }

  static Group of(Communicator communicator) {
    return new Group(
        IntStream.range(0, communicator.size()).map(communicator::worldRank).toArray(),
        communicator.worldRank(communicator.rank()));
  }

  public int getSize() {
    return members(this).length;
  }

  /** Returns {@code MPI.UNDEFINED} unless the caller is a member. */
  public int getRank() {
    int[] members = members(this);
    return IntStream.range(0, members.length)
        .filter(rank -> members[rank] == self)
        .findFirst()
        .orElse(MPI.UNDEFINED);
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public void free() {
    freed = this != EMPTY;
  }

  public boolean isNull() {
    return freed;
  }

  public static int[] translateRanks(Group group1, int[] ranks1, Group group2) {
    Map<Integer, Integer> ranks2 = ranksIn(group2);
    return Arrays.stream(ranks1)
        .map(
            rank ->
                rank == MPI.PROC_NULL
                    ? rank
                    : ranks2.getOrDefault(worldRank(group1, rank), MPI.UNDEFINED))
        .toArray();
  }

  public static int compare(Group group1, Group group2) {
    return Arrays.equals(members(group1), members(group2))
        ? MPI.IDENT
        : ranksIn(group1).keySet().equals(ranksIn(group2).keySet()) ? MPI.SIMILAR : MPI.UNEQUAL;
  }

  public static Group union(Group group1, Group group2) {
    return new Group(
        IntStream.concat(Arrays.stream(members(group1)), Arrays.stream(members(group2)))
            .distinct()
            .toArray(),
        Math.max(group1.self, group2.self));
  }

  public static Group intersection(Group group1, Group group2) {
    return filter(group1, group2, true);
  }

  public static Group difference(Group group1, Group group2) {
    return filter(group1, group2, false);
  }

  public Group incl(int[] ranks) {
    if (Arrays.stream(ranks).distinct().count() < ranks.length) {
      throw new MPIException(MPI.ERR_RANK, "A rank is named twice in " + Arrays.toString(ranks));
    }
    return new Group(Arrays.stream(ranks).map(rank -> worldRank(this, rank)).toArray(), self);
  }

  public Group excl(int[] ranks) {
    return difference(this, incl(ranks));
  }

  /** Each range is a first rank, a last one and a stride. */
  public Group rangeIncl(int[][] ranges) {
    return incl(expand(ranges));
  }

  public Group rangeExcl(int[][] ranges) {
    return excl(expand(ranges));
  }

  public int Size() {
    return getSize();
  }

  public int Rank() {
    return getRank();
  }

  public static int[] Translate_ranks(Group group1, int[] ranks1, Group group2) {
    return translateRanks(group1, ranks1, group2);
  }

  public static int Compare(Group group1, Group group2) {
    return compare(group1, group2);
  }

  public static Group Union(Group group1, Group group2) {
    return union(group1, group2);
  }

  public static Group Intersection(Group group1, Group group2) {
    return intersection(group1, group2);
  }

  public static Group Difference(Group group1, Group group2) {
    return difference(group1, group2);
  }

  public Group Incl(int[] ranks) {
    return incl(ranks);
  }

  public Group Excl(int[] ranks) {
    return excl(ranks);
  }

  public Group Range_incl(int[][] ranges) {
    return rangeIncl(ranges);
  }

  public Group Range_excl(int[][] ranges) {
    return rangeExcl(ranges);
  }

  /** The members' numbers in a communicator that must have them all. */
  static int[] ranksWithin(Group group, Communicator communicator) {
    int[] ranks =
        translateRanks(
            group, IntStream.range(0, members(group).length).toArray(), of(communicator));
    if (Arrays.stream(ranks).anyMatch(rank -> rank == MPI.UNDEFINED)) {
      throw new MPIException(MPI.ERR_GROUP, "The group has members that the communicator lacks");
    }
    return ranks;
  }

  private int[] expand(int[][] ranges) {
    IntStream.Builder ranks = IntStream.builder();
    for (int[] range : ranges) {
      if (range.length < 3 || range[2] == 0) {
        throw new MPIException(
            MPI.ERR_ARG,
            "A range is a first rank, a last one and a stride that is not 0, but this is "
                + Arrays.toString(range));
      }
      for (long rank = range[0];
          range[2] > 0 ? rank <= range[1] : rank >= range[1];
          rank += range[2]) {
        // Checked at once, since a wrong range may be very long.
        var _ = worldRank(this, (int) rank);
        ranks.add((int) rank);
      }
    }
    return ranks.build().toArray();
  }

  private static Group filter(Group group, Group other, boolean inOther) {
    Set<Integer> others = ranksIn(other).keySet();
    return new Group(
        Arrays.stream(members(group))
            .filter(member -> others.contains(member) == inOther)
            .toArray(),
        group.self);
  }

  private static Map<Integer, Integer> ranksIn(Group group) {
    int[] members = members(group);
    return IntStream.range(0, members.length)
        .boxed()
        .collect(Collectors.toMap(rank -> members[rank], rank -> rank));
  }

  private static int worldRank(Group group, int rank) {
    int[] members = members(group);
    if (rank < 0 || rank >= members.length) {
      throw new MPIException(
          MPI.ERR_RANK,
          "The group has %d members, and none with the rank %d".formatted(members.length, rank));
    }
    return members[rank];
  }

  private static int[] members(@Nullable Group group) {
    if (group == null || group.freed) {
      throw new MPIException(MPI.ERR_GROUP, "The group is null, or has been freed");
    }
    return group.worldRanks;
  }
}
