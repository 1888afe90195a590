package io.roundhouse.internal.schedules.algorithms;

import static io.roundhouse.internal.schedules.Region.SCRATCH;

import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Shape;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;

/** Blocks that go once round all ranks, each to the next higher one. */
final class Ring {
  /** The block from which a ring's extra rounds cost less than pairing ranks up does. */
  private static final long MIN_BLOCK_BYTES = 64 << 10;

  private Ring() {}

  /** Whether to reduce a vector round a ring rather than by halving. */
  static boolean beatsHalving(Shape shape, int size) {
    return shape.commutative()
        && Integer.bitCount(size) != 1
        && shape.count() >= size
        && shape.bytes() / size >= MIN_BLOCK_BYTES;
  }

  /**
   * Reduces each rank's block into its {@code result}, out of rank order. Partial results alternate
   * between two scratch buffers of {@code longest} units, of which {@code result} may be the first.
   *
   * @param block this rank's data for each rank's block
   * @param travels whether a rank's block takes part; the same on all ranks
   */
  static void reduce(
      Draft draft,
      IntFunction<Range> block,
      IntPredicate travels,
      Range result,
      long longest,
      int rank,
      int size) {
    int previous = Math.floorMod(rank - 1, size);
    Range outgoing = block.apply(previous);
    if (size == 1) {
      draft.copy(outgoing, result);
    }
    for (int hop = 1; hop < size; hop++) {
      int owner = Math.floorMod(rank - hop - 1, size);
      Range mine = block.apply(owner);
      int hopsLeft = size - 1 - hop;
      Range incoming =
          hopsLeft == 0 ? result : new Range(SCRATCH, hopsLeft % 2 * longest, mine.count());
      if (travels.test((owner + 1) % size)) {
        draft.send((rank + 1) % size, outgoing);
      }
      if (travels.test(owner)) {
        draft.receiveReduce(previous, mine, incoming, /* arrivedIsLeft= */ true);
      }
      draft.endRound();
      outgoing = incoming;
    }
  }

  /** Gives every rank all ranks' blocks, each of which may lie in several ranges. */
  static void share(Draft draft, IntFunction<List<Range>> block, int rank, int size) {
    List<Range> outgoing = block.apply(rank);
    for (int hop = 1; hop < size; hop++) {
      List<Range> incoming = block.apply(Math.floorMod(rank - hop, size));
      for (Range range : outgoing) {
        draft.send((rank + 1) % size, range);
      }
      for (Range range : incoming) {
        draft.receive(Math.floorMod(rank - 1, size), range);
      }
      draft.endRound();
      outgoing = incoming;
    }
  }
}
