package io.roundhouse.internal.schedules.algorithms;

import io.roundhouse.internal.schedules.Range;

/**
 * Ranks laid on the corners of the largest hypercube that they fill. The lowest ranks pair up, so
 * that corners stay in rank order: one rank of a pair stands for both, and the other rests.
 *
 * @param root a rank that never rests; in all other pairs the even rank does
 */
record Hypercube(int size, int root) {
  /** For operations without a root. */
  Hypercube(int size) {
    this(size, size - 1);
  }

  int corners() {
    return Integer.highestOneBit(size);
  }

  int dimensions() {
    return Integer.numberOfTrailingZeros(corners());
  }

  boolean rests(int rank) {
    return rankAt(corner(rank)) != rank;
  }

  boolean standsForTwo(int rank) {
    return rank < 2 * pairs() && !rests(rank);
  }

  /** The other rank of a pair. */
  int partner(int rank) {
    return rank ^ 1;
  }

  int corner(int rank) {
    return rank < 2 * pairs() ? rank / 2 : rank - pairs();
  }

  /** The lowest rank of a corner; past the last corner, the number of ranks. */
  int firstRank(int corner) {
    return corner + Math.min(corner, pairs());
  }

  /** The rank that works at a corner. */
  int rankAt(int corner) {
    return corner(root) == corner ? root : firstRank(corner + 1) - 1;
  }

  /** The rank across a dimension from one that does not rest. */
  int neighbour(int rank, int dimension) {
    return rankAt(corner(rank) ^ (1 << dimension));
  }

  /** Blocks by corner, given blocks by rank. */
  Blocks byCorner(Blocks byRank) {
    return corner -> byRank.offset(firstRank(corner));
  }

  /**
   * Where a rank stands for two, reduces its partner's data with its own into {@code target}.
   * Returns where the corner's data then lies.
   */
  Range absorbPartner(Draft draft, int rank, Range data, Range target) {
    if (!standsForTwo(rank)) {
      return data;
    }
    draft.receiveReduce(partner(rank), data, target, partner(rank) < rank).endRound();
    return target;
  }

  private int pairs() {
    return size - corners();
  }
}
