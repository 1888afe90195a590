package io.roundhouse.internal.schedules.algorithms;

import static io.roundhouse.internal.schedules.Region.INPUT;
import static io.roundhouse.internal.schedules.Region.OUTPUT;
import static io.roundhouse.internal.schedules.Region.SCRATCH;

import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Shape;
import java.util.List;

/** Small blocks that cross the network together, from one host's leader to another's. */
final class TwoLevelBlocks {
  /** Above these, a block's bytes cost more than a TCP message of its own does. */
  private static final long MOST_GATHERED_BYTES = 8 << 10;

  private static final long MOST_EXCHANGED_BYTES = 2 << 10;

  /** A leader talks to each other one, so among more hosts a tree is quicker. */
  private static final int MOST_HOSTS = 32;

  /** A leader copies each block that comes to its host in a step of its own. */
  private static final int MOST_SORTED_BLOCKS = 4096;

  static final Algorithm GATHER =
      Algorithm.twoLevel(TwoLevelBlocks::gather).onlyIf(Gather::treeFits);
  static final Algorithm SCATTER =
      Algorithm.twoLevel(TwoLevelBlocks::scatter).onlyIf(Gather::treeFits);
  static final Algorithm ALLTOALL =
      Algorithm.twoLevel(TwoLevelBlocks::alltoall)
          .onlyIf((shape, size) -> shape.bytes() <= Scratch.BYTES / 3 / size / size);

  private TwoLevelBlocks() {}

  static boolean gatherPays(Shape shape, Placement placement) {
    return shape.bytes() <= MOST_GATHERED_BYTES
        && GATHER.supports(shape, placement.size())
        && suits(placement);
  }

  static boolean alltoallPays(Shape shape, Placement placement) {
    return shape.bytes() <= MOST_EXCHANGED_BYTES
        && ALLTOALL.supports(shape, placement.size())
        && suits(placement)
        && Hosts.of(placement).groups().stream()
            .allMatch(group -> group.size() <= MOST_SORTED_BLOCKS / placement.size());
  }

  private static boolean suits(Placement placement) {
    if (!placement.crossesTcp()) {
      return false;
    }
    Hosts hosts = Hosts.of(placement);
    return hosts.haveTwoLevels() && hosts.groups().size() <= MOST_HOSTS;
  }

  private static void gather(Draft draft, Shape shape, int rank, Placement placement) {
    Hosts hosts = Hosts.of(placement);
    List<Integer> group = hosts.groupOf(rank);
    Blocks blocks = Blocks.received(shape);
    Range own = shape.inPlace() ? blocks.get(rank).in(OUTPUT) : Stretch.all(shape).in(INPUT);
    int leader = Hosts.leader(group, shape.root());
    collect(draft, group, leader, own, shape, rank);
    if (rank != leader) {
      return;
    }
    long at = 0;
    for (Range run : blocks.runsInOutput(group)) {
      Range collected = new Range(SCRATCH, at, run.count());
      at += run.count();
      if (rank == shape.root()) {
        draft.copy(collected, run);
      } else {
        draft.send(shape.root(), collected);
      }
    }
    for (List<Integer> other : hosts.groups()) {
      if (rank == shape.root() && !other.equals(group)) {
        blocks
            .runsInOutput(other)
            .forEach(run -> draft.receive(other.getFirst(), run).endRoundIfFull());
      }
    }
  }

  private static void scatter(Draft draft, Shape shape, int rank, Placement placement) {
    Hosts hosts = Hosts.of(placement);
    List<Integer> group = hosts.groupOf(rank);
    Blocks blocks = Blocks.sent(shape);
    int leader = Hosts.leader(group, shape.root());
    long at = 0;
    for (Range run : rank == leader ? blocks.runsInOutput(group) : List.<Range>of()) {
      Range arrived = new Range(SCRATCH, at, run.count());
      at += run.count();
      if (rank == shape.root()) {
        draft.copy(inInput(run), arrived);
      } else {
        draft.receive(shape.root(), arrived);
      }
    }
    for (List<Integer> other : hosts.groups()) {
      if (rank == shape.root() && !other.equals(group)) {
        blocks
            .runsInOutput(other)
            .forEach(run -> draft.send(other.getFirst(), inInput(run)).endRoundIfFull());
      }
    }
    deal(draft, group, leader, Stretch.all(shape).in(OUTPUT), shape.inPlace(), shape, rank);
  }

  private static Range inInput(Range range) {
    return new Range(INPUT, range.offset(), range.count());
  }

  /**
   * A leader's scratch has three parts: a row of blocks for each rank of its host, what leaves for
   * each host, and what comes from each.
   */
  private static void alltoall(Draft draft, Shape shape, int rank, Placement placement) {
    Hosts hosts = Hosts.of(placement);
    List<Integer> group = hosts.groupOf(rank);
    Blocks blocks = Blocks.received(shape);
    Stretch row = blocks.run(0, placement.size());
    long part = group.size() * row.count();
    collect(draft, group, group.getFirst(), row.in(shape.source()), shape, rank);
    if (rank == group.getFirst()) {
      long at = part;
      for (List<Integer> other : hosts.groups()) {
        long start = at;
        List<Range> runs = blocks.runsInOutput(other);
        for (int sender = 0; sender < group.size(); sender++) {
          for (Range run : runs) {
            draft.copy(
                new Range(SCRATCH, sender * row.count() + run.offset(), run.count()),
                new Range(SCRATCH, at, run.count()));
            at += run.count();
          }
        }
        Range leaving = new Range(SCRATCH, start, at - start);
        Range coming = new Range(SCRATCH, start + part, at - start);
        if (other.equals(group)) {
          draft.copy(leaving, coming);
        } else {
          draft.send(other.getFirst(), leaving).receive(other.getFirst(), coming);
        }
      }
      draft.endRound();
      at = 2 * part;
      for (List<Integer> other : hosts.groups()) {
        for (int sender : other) {
          for (int receiver = 0; receiver < group.size(); receiver++, at += shape.count()) {
            draft.copy(
                new Range(SCRATCH, at, shape.count()),
                new Range(SCRATCH, receiver * row.count() + blocks.offset(sender), shape.count()));
          }
        }
      }
    }
    deal(draft, group, group.getFirst(), row.in(OUTPUT), /* leaderHasOwn= */ false, shape, rank);
  }

  /** Gathers each rank's range at the start of the leader's scratch. */
  private static void collect(
      Draft draft, List<Integer> group, int leader, Range own, Shape shape, int rank) {
    Shape up = Shape.gather(group.indexOf(leader), own.count(), shape.unitBytes(), false);
    draft.on(
        own,
        new Range(SCRATCH, 0, 0),
        0,
        () -> BoardAlgorithms.orElse(draft, up, Gather.LINEAR).buildAmong(group, draft, up, rank));
  }

  /** The reverse of {@link #collect}. */
  private static void deal(
      Draft draft,
      List<Integer> group,
      int leader,
      Range own,
      boolean leaderHasOwn,
      Shape shape,
      int rank) {
    Shape down = Shape.scatter(group.indexOf(leader), own.count(), shape.unitBytes(), leaderHasOwn);
    draft.on(
        new Range(SCRATCH, 0, 0),
        own,
        0,
        () ->
            BoardAlgorithms.orElse(draft, down, Scatter.LINEAR)
                .buildAmong(group, draft, down, rank));
  }
}
