package io.roundhouse.internal.schedules.simulation;

import io.roundhouse.internal.schedules.simulation.Contract.Promise;
import java.util.BitSet;
import java.util.List;

/** Holds the ranks' final state against their contracts. */
record EndState(List<SimulatedRank> ranks, Results results, Terms terms) {
  void check() {
    for (SimulatedRank rank : ranks) {
      try {
        check(rank);
      } catch (InvalidScheduleException e) {
        throw new InvalidScheduleException("rank " + rank.rank + " at the end", e);
      }
    }
  }

  private void check(SimulatedRank rank) {
    int unheard = rank.heardOf().nextClearBit(0);
    if (rank.contract.promises(Promise.WAITS_FOR_ALL) && unheard < ranks.size()) {
      throw new InvalidScheduleException("may finish before rank " + unheard + " has started");
    }
    for (Results.Result result : results.of(rank.rank)) {
      List<Piece> contents = rank.data.read(result.range());
      var expected = new BitSet();
      expected.set(result.firstRank(), result.lastRank() + 1);
      for (Piece piece : contents) {
        check(piece, result, expected, rank.contract);
      }
      if (rank.contract.promises(Promise.SAME_BITS_AS_RANK_0)
          && !contents.equals(ranks.getFirst().data.read(result.range()))) {
        throw new InvalidScheduleException("holds another expression tree than rank 0");
      }
    }
  }

  private void check(Piece piece, Results.Result result, BitSet expected, Contract contract) {
    long position = result.range().offset() + piece.start();
    if (piece.firstUnit() != result.firstUnit() + piece.start()) {
      throw wrong(position, "comes from unit " + piece.firstUnit() + " of the data");
    }
    Terms.Contributors contributors = terms.contributors(piece.term());
    if (!contributors.ranks().equals(expected)) {
      throw wrong(
          position,
          "holds the data of ranks %s, not of %d to %d"
              .formatted(contributors.ranks(), result.firstRank(), result.lastRank()));
    }
    if (contract.promises(Promise.RANK_ORDER) && !contributors.inRankOrder()) {
      throw wrong(position, "is not reduced in rank order");
    }
  }

  private static InvalidScheduleException wrong(long position, String how) {
    return new InvalidScheduleException("unit " + position + " of OUTPUT " + how);
  }
}
