package io.roundhouse.internal.schedules;

import static io.roundhouse.internal.schedules.Region.OUTPUT;

import java.util.List;

/**
 * Every rank gets the reduction of all ranks' data. For each unit all ranks hold the value of one
 * expression tree, so floating-point results agree to the bit. Only recursive doubling needs
 * scratch, and only the ring departs from rank order.
 */
final class Allreduce implements Repertoire {
  private static final long DOUBLING_MAX_BYTES = 8 << 10;

  /** Between two ranks doubling sends no more than halving does, and saves a round. */
  private static final long PAIR_DOUBLING_MAX_BYTES = 64 << 10;

  private static final int DOUBLING_SCRATCH_BYTES = 4 << 20;
  private static final int DOUBLING_MAX_SEGMENTS = 1024;

  /** The block from which the ring's extra rounds cost less than pairing ranks up does. */
  private static final long RING_MIN_BLOCK_BYTES = 64 << 10;

  /** A block this small may still be in the cache when the next round sends it on. */
  private static final long RING_BLOCK_BYTES = 2 << 20;

  /** Blocks grow rather than let further segments take the ring past this many rounds. */
  private static final int RING_MAX_ROUNDS = 1024;

  private static final Algorithm TREE = new Algorithm("tree", Allreduce::tree);
  private static final Algorithm DOUBLING =
      new Algorithm("recursive-doubling", Allreduce::doubling, Allreduce::fitsDoubling);
  private static final Algorithm HALVING =
      new Algorithm("reduce-scatter-allgather", Allreduce::halving);
  private static final Algorithm RING = new Algorithm("ring", Allreduce::ring, Shape::commutative);

  @Override
  public List<Algorithm> algorithms() {
    return List.of(TREE, DOUBLING, HALVING, RING);
  }

  @Override
  public Algorithm choose(Shape shape, Placement placement) {
    int size = placement.size();
    if (shape.bytes() <= (size == 2 ? PAIR_DOUBLING_MAX_BYTES : DOUBLING_MAX_BYTES)) {
      return DOUBLING;
    }
    boolean ringPays =
        Integer.bitCount(size) != 1
            && shape.count() >= size
            && shape.bytes() / size >= RING_MIN_BLOCK_BYTES;
    return ringPays && shape.commutative() ? RING : HALVING;
  }

  /** Reduces up a binomial tree to rank 0, which broadcasts. */
  private static void tree(Draft draft, Shape shape, int rank, int size) {
    var tree = new Tree(size, 0, 2);
    Range result = Span.all(shape).in(OUTPUT);
    Range partial = Span.all(shape).in(shape.source());
    for (int child : tree.children(rank)) {
      draft.receiveReduce(child, partial, result, /* arrivedIsLeft= */ false).endRound();
      partial = result;
    }
    if (rank == 0) {
      draft.copy(partial, result);
    } else {
      draft.send(tree.parent(rank), partial).endRound();
    }
    Broadcast.tree(draft, Shape.broadcast(0, shape.count(), shape.unitBytes()), rank, size);
  }

  /** Neighbours on a hypercube swap all that they have, and both reduce it. */
  private static void doubling(Draft draft, Shape shape, int rank, int size) {
    int segments = (int) doublingSegments(shape);
    for (int index = 0; index < segments; index++) {
      doubleSegment(draft, Span.all(shape).part(index, segments), shape.source(), rank, size);
    }
  }

  private static boolean fitsDoubling(Shape shape) {
    return shape.unitBytes() <= DOUBLING_SCRATCH_BYTES
        && doublingSegments(shape) <= DOUBLING_MAX_SEGMENTS;
  }

  private static long doublingSegments(Shape shape) {
    return Math.max(1, Math.ceilDiv(shape.count(), DOUBLING_SCRATCH_BYTES / shape.unitBytes()));
  }

  private static void doubleSegment(Draft draft, Span segment, Region source, int rank, int size) {
    var cube = new Hypercube(size);
    Range partial = segment.in(source);
    if (cube.rests(rank)) {
      rest(draft, partial, segment.in(OUTPUT), rank);
      return;
    }
    int swaps = cube.dimensions();
    if (cube.standsForTwo(rank)) {
      Range target = landing(draft, segment, swaps);
      draft.receiveReduce(rank - 1, partial, target, /* arrivedIsLeft= */ true).endRound();
      partial = target;
    }
    for (int dimension = 0; dimension < swaps; dimension++) {
      Range target = landing(draft, segment, swaps - 1 - dimension);
      if (partial.region() == target.region()) {
        Range copy = draft.scratch(segment.count());
        draft.copy(partial, copy);
        partial = copy;
      }
      int peer = cube.neighbour(rank, dimension);
      draft.send(peer, partial).receiveReduce(peer, partial, target, peer < rank).endRound();
      partial = target;
    }
    deliver(draft, partial, segment.in(OUTPUT), rank, cube);
  }

  /** A swap cannot write what it sends, so results alternate, and the last lands in the output. */
  private static Range landing(Draft draft, Span segment, int swapsLeft) {
    return swapsLeft % 2 == 0 ? segment.in(OUTPUT) : draft.scratch(segment.count());
  }

  /**
   * Neighbours on a hypercube each reduce half of what they share, then retrace their steps with
   * the results. The nearest neighbours go first, which keeps rank order.
   */
  private static void halving(Draft draft, Shape shape, int rank, int size) {
    var cube = new Hypercube(size);
    Span all = Span.all(shape);
    Region partial = shape.source();
    if (cube.rests(rank)) {
      rest(draft, all.in(partial), all.in(OUTPUT), rank);
      return;
    }
    if (cube.standsForTwo(rank)) {
      draft.receiveReduce(rank - 1, all.in(partial), all.in(OUTPUT), /* arrivedIsLeft= */ true);
      draft.endRound();
      partial = OUTPUT;
    }
    halve(draft, all, partial, rank, cube, 0);
    deliver(draft, all.in(OUTPUT), all.in(OUTPUT), rank, cube);
  }

  private static void halve(
      Draft draft, Span shared, Region partial, int rank, Hypercube cube, int dimension) {
    if (dimension == cube.dimensions()) {
      draft.copy(shared.in(partial), shared.in(OUTPUT));
      return;
    }
    int peer = cube.neighbour(rank, dimension);
    Span kept = shared.part(rank < peer ? 0 : 1, 2);
    Span given = shared.part(rank < peer ? 1 : 0, 2);
    draft.send(peer, given.in(partial));
    draft.receiveReduce(peer, kept.in(partial), kept.in(OUTPUT), peer < rank).endRound();
    halve(draft, kept, OUTPUT, rank, cube, dimension + 1);
    draft.send(peer, kept.in(OUTPUT)).receive(peer, given.in(OUTPUT)).endRound();
  }

  /** Hands the data to the rank that stands for this one, and waits for the result. */
  private static void rest(Draft draft, Range data, Range result, int rank) {
    draft.send(rank + 1, data).endRound();
    draft.receive(rank + 1, result).endRound();
  }

  private static void deliver(Draft draft, Range reduced, Range result, int rank, Hypercube cube) {
    draft.copy(reduced, result);
    if (cube.standsForTwo(rank)) {
      draft.send(rank - 1, result);
    }
    draft.endRound();
  }

  /** Each block of a segment goes round once to be reduced, and once more to be shared. */
  private static void ring(Draft draft, Shape shape, int rank, int size) {
    Span all = Span.all(shape);
    if (size == 1) {
      draft.copy(all.in(shape.source()), all.in(OUTPUT));
      return;
    }
    long wanted =
        Math.min(Math.ceilDiv(shape.bytes(), RING_BLOCK_BYTES * size), all.count() / size);
    int segments = Math.clamp(wanted, 1, Math.max(1, RING_MAX_ROUNDS / 2 / (size - 1)));
    for (int index = 0; index < segments; index++) {
      circulate(draft, all.part(index, segments), shape.source(), rank, size);
    }
  }

  private static void circulate(Draft draft, Span segment, Region source, int rank, int size) {
    int next = (rank + 1) % size;
    int previous = Math.floorMod(rank - 1, size);
    Range outgoing = segment.part(rank, size).in(source);
    for (int hop = 1; hop <= 2 * (size - 1); hop++) {
      Span block = segment.part(Math.floorMod(rank - hop, size), size);
      Range incoming = block.in(OUTPUT);
      draft.send(next, outgoing);
      if (hop < size) {
        draft.receiveReduce(previous, block.in(source), incoming, /* arrivedIsLeft= */ true);
      } else {
        draft.receive(previous, incoming);
      }
      draft.endRound();
      outgoing = incoming;
    }
  }
}
