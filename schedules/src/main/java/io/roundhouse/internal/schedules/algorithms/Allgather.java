package io.roundhouse.internal.schedules.algorithms;

import static io.roundhouse.internal.schedules.Region.INPUT;
import static io.roundhouse.internal.schedules.Region.OUTPUT;
import static io.roundhouse.internal.schedules.Region.SCRATCH;

import io.roundhouse.internal.schedules.Counts;
import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Region;
import io.roundhouse.internal.schedules.Shape;
import io.roundhouse.internal.schedules.tuning.Tuning;
import java.util.List;
import java.util.function.IntFunction;

/** Every rank gets every rank's block. Blocks go straight to their places in the output. */
final class Allgather implements Repertoire {
  private static final long RING_MIN_BYTES = 256 << 10;

  /** With smaller blocks a ring is all latency. */
  private static final long RING_MIN_BLOCK_BYTES = 8 << 10;

  private static final Algorithm DOUBLING = Algorithm.of("recursive-doubling", Allgather::doubling);
  private static final Algorithm BRUCK = Algorithm.of("bruck", Allgather::bruck);
  private static final Algorithm RING = Algorithm.of("ring", Allgather::ring);
  private static final Algorithm TWO_LEVEL = Algorithm.twoLevel(Allgather::twoLevel);

  @Override
  public List<Algorithm> algorithms() {
    return List.of(DOUBLING, BRUCK, RING, TWO_LEVEL);
  }

  @Override
  public Algorithm choose(Shape shape, Placement placement) {
    int size = placement.size();
    boolean ringPays = ringPays(shape, size);
    var hosts = Hosts.of(placement);
    // A ring along consecutive ranks already enters each host once.
    if (hosts.haveTwoLevels()
        && (ringPays
            ? !hosts.areConsecutive() || hosts.favourLeaders(placement)
            : fitsScratch(shape, size))) {
      return TWO_LEVEL;
    }
    if (ringPays) {
      return RING;
    }
    return Integer.bitCount(size) == 1 ? DOUBLING : BRUCK;
  }

  /** A ring moves at the pace of its longest block, so it needs blocks that are alike. */
  private static boolean ringPays(Shape shape, int size) {
    Blocks blocks = Blocks.received(shape);
    long total = blocks.offset(size);
    return total * shape.unitBytes() >= Math.max(RING_MIN_BYTES, size * RING_MIN_BLOCK_BYTES)
        && blocks.longest(size) / 2 <= total / size;
  }

  private static boolean fitsScratch(Shape shape, int size) {
    return Blocks.received(shape).offset(size) * shape.unitBytes() <= Scratch.BYTES;
  }

  /** Neighbours on a hypercube swap all that they have. */
  private static void doubling(Draft draft, Shape shape, int rank, int size) {
    var cube = new Hypercube(size);
    Blocks blocks = Blocks.received(shape);
    Range all = blocks.run(0, size).in(OUTPUT);
    int partner = cube.partner(rank);
    if (cube.rests(rank)) {
      draft.send(partner, own(shape, rank)).endRound();
      draft.receive(partner, all);
      return;
    }
    draft.copy(own(shape, rank), blocks.get(rank).in(OUTPUT));
    if (cube.standsForTwo(rank)) {
      draft.receive(partner, blocks.get(partner).in(OUTPUT)).endRound();
    }
    Blocks corners = cube.byCorner(blocks);
    for (int dimension = 0; dimension < cube.dimensions(); dimension++) {
      int held = 1 << dimension;
      int mine = cube.corner(rank) & -held;
      int theirs = mine ^ held;
      int peer = cube.neighbour(rank, dimension);
      draft.send(peer, corners.run(mine, mine + held).in(OUTPUT));
      draft.receive(peer, corners.run(theirs, theirs + held).in(OUTPUT)).endRound();
    }
    if (cube.standsForTwo(rank)) {
      draft.send(partner, all);
    }
  }

  private static void bruck(Draft draft, Shape shape, int rank, int size) {
    Blocks blocks = Blocks.received(shape);
    draft.copy(own(shape, rank), blocks.get(rank).in(OUTPUT));
    doubleRuns(draft, blocks, OUTPUT, rank, size);
  }

  /** Bruck's method, without its rotation: each round doubles the run that a rank holds. */
  private static void doubleRuns(Draft draft, Blocks blocks, Region work, int rank, int size) {
    for (int held = 1; held < size; held *= 2) {
      int missing = Math.min(held, size - held);
      int ahead = (rank + held) % size;
      for (Stretch span : blocks.wrapping(rank, missing, size)) {
        draft.send(Math.floorMod(rank - held, size), span.in(work));
      }
      for (Stretch span : blocks.wrapping(ahead, missing, size)) {
        draft.receive(ahead, span.in(work));
      }
      draft.endRound();
    }
  }

  private static void ring(Draft draft, Shape shape, int rank, int size) {
    Blocks blocks = Blocks.received(shape);
    draft.copy(own(shape, rank), blocks.get(rank).in(OUTPUT));
    Ring.share(draft, owner -> List.of(blocks.get(owner).in(OUTPUT)), rank, size);
  }

  /** Each host's leader gathers its blocks, shares them with the other leaders and broadcasts. */
  private static void twoLevel(Draft draft, Shape shape, int rank, Placement placement) {
    var hosts = Hosts.of(placement);
    List<Integer> group = hosts.groupOf(rank);
    Blocks blocks = Blocks.received(shape);
    var whole = Shape.broadcast(0, blocks.offset(placement.size()), shape.unitBytes());
    IntFunction<Range> block = member -> blocks.get(group.get(member)).in(OUTPUT);
    Range own = own(shape, rank);
    boolean leads = rank == group.getFirst();
    if (leads) {
      draft.copy(own, block.apply(0));
    }
    if (draft.hasBoard()) {
      draft.among(
          group, rank, place -> BoardCopies.collect(draft, block, own, shape, place, group.size()));
    } else if (leads) {
      draft.among(group, rank, member -> Gather.collect(draft, block, member, group.size()));
    } else {
      draft.send(group.getFirst(), own);
    }
    if (leads) {
      List<List<Range>> runs = hosts.groups().stream().map(blocks::runsInOutput).toList();
      draft.among(
          hosts.leaders(),
          rank,
          host -> {
            if (!ringPays(shape, placement.size()) && fitsScratch(shape, placement.size())) {
              sharePacked(draft, runs, host);
            } else {
              Ring.share(draft, runs::get, host, runs.size());
            }
          });
    }
    BoardAlgorithms.orElse(draft, whole, Broadcast.choose(whole, group.size(), Tuning.DEFAULT))
        .buildAmong(group, draft, whole, rank);
  }

  /** Lays the blocks out host by host in scratch, so that scattered ranks add no messages. */
  private static void sharePacked(Draft draft, List<List<Range>> runs, int host) {
    Counts packed =
        Counts.of(
            runs.stream()
                .mapToLong(ranges -> ranges.stream().mapToLong(Range::count).sum())
                .toArray());
    long position = packed.offset(host);
    for (Range run : runs.get(host)) {
      draft.copy(run, new Range(SCRATCH, position, run.count()));
      position += run.count();
    }
    doubleRuns(draft, packed::offset, SCRATCH, host, runs.size());
    position = 0;
    for (int other = 0; other < runs.size(); other++) {
      for (Range run : runs.get(other)) {
        if (other != host) {
          draft.copy(new Range(SCRATCH, position, run.count()), run);
        }
        position += run.count();
      }
    }
  }

  private static Range own(Shape shape, int rank) {
    Stretch block = Blocks.received(shape).get(rank);
    return shape.inPlace() ? block.in(OUTPUT) : new Range(INPUT, 0, block.count());
  }
}
