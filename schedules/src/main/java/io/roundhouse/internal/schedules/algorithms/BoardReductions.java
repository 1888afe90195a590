package io.roundhouse.internal.schedules.algorithms;

import static io.roundhouse.internal.schedules.Region.OUTPUT;

import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Shape;
import java.util.List;
import java.util.function.IntToLongFunction;

/**
 * The collectives on a board that reduce, straight out of the slots and in rank order. Small data
 * takes one round, in which each rank does all the arithmetic for its own result. For large data
 * the ranks share the work.
 */
final class BoardReductions {
  /** Up to this much from all others together, repeating their work is quicker than a round. */
  private static final long MOST_REPEATED_BYTES = 32 << 10;

  /** Among more ranks, a root that reduces everything takes longer than a further copy does. */
  private static final int MOST_RANKS_FOR_ONE_REDUCER = 4;

  private static final long MOST_BYTES_FOR_ONE_REDUCER = 64 << 10;

  private BoardReductions() {}

  static void allreduce(Draft draft, Shape shape, int rank, int size) {
    if (!isSmall(shape, size)) {
      share(draft, shape, rank, size);
      return;
    }
    Range data = Stretch.all(shape).in(shape.source());
    Range result = Stretch.all(shape).in(OUTPUT);
    draft.boardRound().pin(data, 0);
    // Every rank folds from left to right, so all get the same bits. Elements of 16 bits may have
    // been rounded on their way to the board, so a rank takes its own from there too.
    if (rank < 2 && shape.unitBytes() != Short.BYTES) {
      draft.takeReduce(1 - rank, 0, data, result, rank == 1);
    } else {
      draft.take(0, 0, result).takeReduce(1, 0, result, result, false);
    }
    for (int next = 2; next < size; next++) {
      draft.takeReduce(next, 0, result, result, false);
    }
  }

  static void reduce(Draft draft, Shape shape, int rank, int size) {
    if (size > MOST_RANKS_FOR_ONE_REDUCER && shape.bytes() > MOST_BYTES_FOR_ONE_REDUCER) {
      share(draft, shape, rank, size);
      return;
    }
    for (Stretch piece : BoardAlgorithms.streamed(shape.count(), shape, 1)) {
      Range data = piece.in(shape.source());
      if (rank == shape.root()) {
        fold(draft.boardRound(), _ -> 0, data, piece.in(OUTPUT), rank, size);
      } else {
        draft.boardRound().pin(data, 0);
      }
    }
  }

  static void reduceScatter(Draft draft, Shape shape, int rank, int size) {
    Blocks blocks = Blocks.received(shape);
    Stretch block = blocks.get(rank);
    List<Stretch> pieces = BoardAlgorithms.pieces(blocks.longest(size), shape, size - 1);
    for (Stretch piece : pieces) {
      BoardCopies.pinShares(draft.boardRound(), blocks, piece, shape.source(), rank, size);
      Stretch own = block.clip(piece);
      // In place, the start of the output holds data that later pieces need.
      Stretch result = shape.inPlace() ? own : new Stretch(0, block.count()).clip(piece);
      IntToLongFunction at = other -> BoardAlgorithms.shareAt(rank, other, piece);
      fold(draft, at, own.in(shape.source()), result.in(OUTPUT), rank, size);
    }
    if (shape.inPlace() && block.offset() > 0) {
      draft.endRound();
      ReduceScatter.moveToStart(draft, block, shape);
    }
  }

  static void scan(Draft draft, Shape shape, int rank, int size) {
    if (!isSmall(shape, size)) {
      chain(draft, shape, rank, size);
      return;
    }
    Range data = Stretch.all(shape).in(shape.source());
    Range result = Stretch.all(shape).in(OUTPUT);
    draft.boardRound();
    if (rank < size - 1) {
      draft.pin(data, 0);
    }
    if (shape.operation() == Operation.SCAN) {
      fold(draft, _ -> 0, data, result, rank, rank + 1);
    } else if (rank > 0) {
      fold(draft.take(rank - 1, 0, result), _ -> 0, result, result, rank - 1, rank);
    }
  }

  private static boolean isSmall(Shape shape, int size) {
    return shape.bytes() <= MOST_REPEATED_BYTES / (size - 1);
  }

  /**
   * Each rank reduces its part of a piece. In the next round it pins that, behind the other parts
   * of the next piece.
   */
  private static void share(Draft draft, Shape shape, int rank, int size) {
    boolean toAll = shape.operation() == Operation.ALLREDUCE;
    boolean hasOutput = toAll || rank == shape.root();
    List<Stretch> pieces = BoardAlgorithms.pieces(shape.count(), shape, 2);
    for (int index = 0; index <= pieces.size(); index++) {
      draft.boardRound();
      long dataAt = index == 0 ? 0 : pieces.get(index - 1).part(0, size).count();
      if (index > 0) {
        Stretch done = pieces.get(index - 1);
        if (toAll || !hasOutput) {
          draft.pin(resultOf(done.part(rank, size), hasOutput), 0);
        }
        for (int other : hasOutput ? BoardAlgorithms.others(rank, size) : List.<Integer>of()) {
          draft.take(other, 0, done.part(other, size).in(OUTPUT));
        }
      }
      if (index < pieces.size()) {
        Stretch piece = pieces.get(index);
        Stretch own = piece.part(rank, size);
        for (Stretch others :
            List.of(piece.parts(0, rank, size), piece.parts(rank + 1, size, size))) {
          draft.pin(others.in(shape.source()), dataAt + others.offset() - piece.offset());
        }
        long at = dataAt + own.offset() - piece.offset();
        fold(draft, _ -> at, own.in(shape.source()), resultOf(own, hasOutput), rank, size);
      }
    }
  }

  private static Range resultOf(Stretch part, boolean hasOutput) {
    return hasOutput ? part.in(OUTPUT) : Scratch.buffer(0, part.count());
  }

  /** Each rank pins a piece's prefix for the next, one round after it has got its own. */
  private static void chain(Draft draft, Shape shape, int rank, int size) {
    boolean inclusive = shape.operation() == Operation.SCAN;
    boolean isLast = rank == size - 1;
    List<Stretch> pieces = BoardAlgorithms.streamed(shape.count(), shape, 1);
    for (int round = 0; round < pieces.size() + size - 2; round++) {
      draft.boardRound();
      int leaving = round - rank;
      if (!isLast && leaving >= 0 && leaving < pieces.size()) {
        Stretch piece = pieces.get(leaving);
        draft.pin(rank == 0 ? piece.in(shape.source()) : resultOf(piece, inclusive), 0);
        if (rank == 0 && inclusive) {
          draft.copy(piece.in(shape.source()), piece.in(OUTPUT));
        }
      }
      if (rank > 0 && leaving + 1 >= 0 && leaving + 1 < pieces.size()) {
        Stretch piece = pieces.get(leaving + 1);
        if (inclusive || !isLast) {
          draft.takeReduce(rank - 1, 0, piece.in(shape.source()), resultOf(piece, inclusive), true);
        }
        if (!inclusive) {
          draft.take(rank - 1, 0, piece.in(OUTPUT));
        }
      }
    }
  }

  /**
   * Reduces the ranks below {@code end}. It works outwards from this rank's own data, which so
   * needs no copy.
   */
  private static void fold(
      Draft draft, IntToLongFunction at, Range own, Range result, int rank, int end) {
    Range partial = own;
    for (int step = 1; step < end; step++) {
      int other = step <= rank ? rank - step : step;
      draft.takeReduce(other, at.applyAsLong(other), partial, result, other < rank);
      partial = result;
    }
    draft.copy(partial, result);
  }
}
