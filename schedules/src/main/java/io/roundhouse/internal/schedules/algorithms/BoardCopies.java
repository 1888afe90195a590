package io.roundhouse.internal.schedules.algorithms;

import static io.roundhouse.internal.schedules.Region.INPUT;
import static io.roundhouse.internal.schedules.Region.OUTPUT;

import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Region;
import io.roundhouse.internal.schedules.Shape;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * The collectives on a board that only move data. A rank pins each byte once, however many take it.
 * It copies its own block after it has pinned, so that nobody waits for that.
 */
final class BoardCopies {
  private static final Range NOTHING = new Range(OUTPUT, 0, 0);

  private BoardCopies() {}

  static void barrier(Draft draft, Shape shape, int rank, int size) {
    draft.boardRound().pin(NOTHING, 0);
    BoardAlgorithms.others(rank, size).forEach(other -> draft.take(other, 0, NOTHING));
  }

  static void broadcast(Draft draft, Shape shape, int rank, int size) {
    for (Stretch piece : BoardAlgorithms.streamed(shape.count(), shape, 1)) {
      if (rank == shape.root()) {
        draft.boardRound().pin(piece.in(OUTPUT), 0);
      } else {
        draft.boardRound().take(shape.root(), 0, piece.in(OUTPUT));
      }
    }
  }

  static void gather(Draft draft, Shape shape, int rank, int size) {
    Blocks blocks = Blocks.received(shape);
    for (Stretch piece : BoardAlgorithms.streamed(shape.count(), shape, 1)) {
      draft.boardRound();
      if (rank != shape.root()) {
        draft.pin(piece.in(INPUT), 0);
        continue;
      }
      if (!shape.inPlace()) {
        draft.copy(piece.in(INPUT), blocks.get(rank).clip(piece).in(OUTPUT));
      }
      for (int other : BoardAlgorithms.others(rank, size)) {
        draft.take(other, 0, blocks.get(other).clip(piece).in(OUTPUT));
      }
    }
  }

  /** The lower level's gather. Every rank knows each block's place, which only rank 0 fills. */
  static void collect(
      Draft draft, IntFunction<Range> block, Range own, Shape shape, int rank, int size) {
    long longest =
        IntStream.range(0, size).mapToLong(it -> block.apply(it).count()).max().orElse(0);
    for (Stretch piece : BoardAlgorithms.pieces(longest, shape, 1)) {
      draft.boardRound();
      if (rank > 0) {
        draft.pin(clip(own, piece), 0);
      }
      for (int other = 1; rank == 0 && other < size; other++) {
        draft.take(other, 0, clip(block.apply(other), piece));
      }
    }
  }

  private static Range clip(Range range, Stretch piece) {
    return new Stretch(range.offset(), range.count()).clip(piece).in(range.region());
  }

  static void scatter(Draft draft, Shape shape, int rank, int size) {
    Blocks blocks = Blocks.sent(shape);
    for (Stretch piece : BoardAlgorithms.streamed(shape.count(), shape, size - 1)) {
      draft.boardRound();
      if (rank != shape.root()) {
        draft.take(
            shape.root(), BoardAlgorithms.shareAt(rank, shape.root(), piece), piece.in(OUTPUT));
        continue;
      }
      pinShares(draft, blocks, piece, INPUT, rank, size);
      if (!shape.inPlace()) {
        draft.copy(blocks.get(rank).clip(piece).in(INPUT), piece.in(OUTPUT));
      }
    }
  }

  static void allgather(Draft draft, Shape shape, int rank, int size) {
    Blocks blocks = Blocks.received(shape);
    for (Stretch piece : BoardAlgorithms.pieces(blocks.longest(size), shape, 1)) {
      Range place = blocks.get(rank).clip(piece).in(OUTPUT);
      Range own =
          shape.inPlace() ? place : new Stretch(0, blocks.get(rank).count()).clip(piece).in(INPUT);
      draft.boardRound().pin(own, 0).copy(own, place);
      for (int other : BoardAlgorithms.others(rank, size)) {
        draft.take(other, 0, blocks.get(other).clip(piece).in(OUTPUT));
      }
    }
  }

  /** What is pinned may be overwritten, so in place it needs no scratch memory. */
  static void alltoall(Draft draft, Shape shape, int rank, int size) {
    Blocks blocks = Blocks.sent(shape);
    for (Stretch piece : BoardAlgorithms.pieces(shape.count(), shape, size - 1)) {
      pinShares(draft.boardRound(), blocks, piece, shape.source(), rank, size);
      Stretch own = blocks.get(rank).clip(piece);
      draft.copy(own.in(shape.source()), own.in(OUTPUT));
      for (int other : BoardAlgorithms.others(rank, size)) {
        draft.take(
            other,
            BoardAlgorithms.shareAt(rank, other, piece),
            blocks.get(other).clip(piece).in(OUTPUT));
      }
    }
  }

  /** Pins a piece of every other rank's block. */
  static void pinShares(
      Draft draft, Blocks blocks, Stretch piece, Region source, int rank, int size) {
    for (int other = 0; other < size; other++) {
      if (other != rank) {
        draft.pin(
            blocks.get(other).clip(piece).in(source), BoardAlgorithms.shareAt(other, rank, piece));
      }
    }
  }
}
