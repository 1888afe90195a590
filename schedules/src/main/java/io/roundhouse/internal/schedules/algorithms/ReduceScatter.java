package io.roundhouse.internal.schedules.algorithms;

import static io.roundhouse.internal.schedules.Region.OUTPUT;

import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Shape;
import java.util.List;

/** Every rank gets its block of the reduction. Only the ring departs from rank order. */
final class ReduceScatter implements Repertoire {
  private static final long HALVING_MAX_BYTES = 512 << 10;

  /** With smaller blocks, a round for each rank is all latency. */
  private static final long HALVING_MAX_BLOCK_BYTES = 8 << 10;

  private static final long SHARED_LINK_HALVING_MAX_BLOCK_BYTES = 1 << 10;

  private static final Algorithm HALVING =
      Algorithm.of("recursive-halving", ReduceScatter::halving)
          .onlyIf((shape, size) -> bytes(shape, size) <= Scratch.BYTES);
  private static final Algorithm RING =
      sliced("ring", ReduceScatter::ring).onlyIf((shape, _) -> shape.commutative());
  private static final Algorithm PAIRWISE = sliced("pairwise", ReduceScatter::pairwise);

  /** The same stretch of every block, as far as each reaches. */
  private record Slice(Shape shape, Blocks blocks, long start, long length) {
    Range data(int owner) {
      return span(owner).in(shape.source());
    }

    /** In place, the start of the output holds data that later slices need, so results wait. */
    Range result(int rank) {
      Stretch span = span(rank);
      long shift = shape.inPlace() ? 0 : blocks.offset(rank);
      return new Range(OUTPUT, span.offset() - shift, span.count());
    }

    /** Short blocks drop out, so that one long block does not cost everyone empty messages. */
    boolean includes(int owner) {
      return start == 0 || start < blocks.get(owner).count();
    }

    private Stretch span(int owner) {
      return blocks.get(owner).clip(new Stretch(start, length));
    }
  }

  private interface SliceBuilder {
    void build(Draft draft, Slice slice, int rank, int size);
  }

  @Override
  public List<Algorithm> algorithms() {
    return List.of(HALVING, RING, PAIRWISE);
  }

  @Override
  public Algorithm choose(Shape shape, Placement placement) {
    int size = placement.size();
    long limit = Math.clamp(size * HALVING_MAX_BLOCK_BYTES, HALVING_MAX_BYTES, Scratch.BYTES);
    if (shape.commutative() && placement.crossesTcp() && Hosts.inRuns(placement).haveTwoLevels()) {
      // Halving would send each rank's data over its host's link, and a ring sends only their sum.
      limit = size * SHARED_LINK_HALVING_MAX_BLOCK_BYTES;
    }
    // Two ranks have one exchange either way, and halving would add a copy to it.
    if (size > 2 && bytes(shape, size) <= limit) {
      return HALVING;
    }
    return shape.commutative() ? RING : PAIRWISE;
  }

  private static long bytes(Shape shape, int size) {
    return Blocks.received(shape).offset(size) * shape.unitBytes();
  }

  /**
   * Neighbours on a hypercube each reduce half of the blocks that they share. With the furthest
   * first, each ends with its own. Rank order needs the nearest first, and then one more swap.
   */
  private static void halving(Draft draft, Shape shape, int rank, int size) {
    var cube = new Hypercube(size);
    Blocks blocks = Blocks.received(shape);
    Range data = blocks.run(0, size).in(shape.source());
    var result = new Range(OUTPUT, 0, blocks.get(rank).count());
    int partner = cube.partner(rank);
    if (cube.rests(rank)) {
      draft.send(partner, data).endRound();
      draft.receive(partner, result);
      return;
    }
    Range work = Scratch.buffer(0, data.count());
    Range partial = cube.absorbPartner(draft, rank, data, work);
    Blocks corners = cube.byCorner(blocks);
    int first = 0;
    for (int step = 0; step < cube.dimensions(); step++) {
      int peer = cube.neighbour(rank, shape.commutative() ? cube.dimensions() - 1 - step : step);
      int half = cube.corners() >> (step + 1);
      int given = rank < peer ? first + half : first;
      first = rank < peer ? first : first + half;
      var split =
          new Halving.Split(
              peer, corners.run(first, first + half), corners.run(given, given + half));
      Halving.exchange(draft, split, partial, work, rank);
      partial = work;
    }
    if (first != cube.corner(rank)) {
      draft.send(cube.rankAt(first), corners.get(first).of(work));
      draft.receive(cube.rankAt(first), corners.get(cube.corner(rank)).of(work)).endRound();
    }
    draft.copy(blocks.get(rank).of(partial), result);
    if (cube.standsForTwo(rank)) {
      draft.send(partner, blocks.get(partner).of(work));
    }
  }

  private static void ring(Draft draft, Slice slice, int rank, int size) {
    Ring.reduce(
        draft, slice::data, slice::includes, slice.result(rank), slice.length(), rank, size);
  }

  /**
   * Each rank sends every block straight to its owner. Data arrives from ever lower ranks and then
   * wraps around, so the ranks below and the ranks above are folded apart, and joined at the end.
   */
  private static void pairwise(Draft draft, Slice slice, int rank, int size) {
    Range result = slice.result(rank);
    Range lower = slice.data(rank);
    Range upper = Scratch.buffer(0, result.count());
    for (int distance = 1; distance < size; distance++) {
      int ahead = (rank + distance) % size;
      int behind = Math.floorMod(rank - distance, size);
      if (slice.includes(ahead)) {
        draft.send(ahead, slice.data(ahead));
      }
      if (slice.includes(rank)) {
        if (behind < rank) {
          draft.receiveReduce(behind, lower, result, /* arrivedIsLeft= */ true);
          lower = result;
        } else if (behind == size - 1) {
          draft.receive(behind, upper);
        } else {
          draft.receiveReduce(behind, upper, upper, /* arrivedIsLeft= */ true);
        }
      }
      draft.endRound();
    }
    if (rank < size - 1) {
      draft.reduce(lower, upper, result);
    } else {
      draft.copy(lower, result);
    }
  }

  private static Algorithm sliced(String name, SliceBuilder builder) {
    return Algorithm.of(
        name,
        (draft, shape, rank, size) -> {
          Blocks blocks = Blocks.received(shape);
          long longest = blocks.longest(size);
          int slices = Scratch.segments(longest, shape, 2);
          long length = Math.ceilDiv(longest, slices);
          for (int index = 0; index < slices; index++) {
            builder.build(draft, new Slice(shape, blocks, index * length, length), rank, size);
          }
          if (shape.inPlace() && blocks.offset(rank) > 0) {
            moveToStart(draft, blocks.get(rank), shape);
          }
        });
  }

  /** A copy cannot overlap its target, so a block that would goes in segments. */
  static void moveToStart(Draft draft, Stretch block, Shape shape) {
    boolean overlaps = block.offset() < block.count();
    for (Stretch segment : block.split(overlaps ? Scratch.segments(block.count(), shape, 1) : 1)) {
      Range source = segment.in(OUTPUT);
      if (block.offset() < segment.count()) {
        Range saved = Scratch.buffer(0, segment.count());
        draft.copy(source, saved);
        source = saved;
      }
      draft.copy(source, new Range(OUTPUT, segment.offset() - block.offset(), segment.count()));
    }
  }
}
