package io.roundhouse.internal.schedules;

/**
 * Ranks laid on the corners of the largest hypercube that they fill. The lowest ranks pair up, so
 * that corners stay in rank order: the odd rank of a pair stands for both, and the even one rests.
 */
record Hypercube(int size) {
  int dimensions() {
    return Integer.numberOfTrailingZeros(Integer.highestOneBit(size));
  }

  boolean rests(int rank) {
    return rank < 2 * pairs() && rank % 2 == 0;
  }

  boolean standsForTwo(int rank) {
    return rank < 2 * pairs() && rank % 2 == 1;
  }

  /** The rank across a dimension from one that does not rest. */
  int neighbour(int rank, int dimension) {
    int corner = (rank < 2 * pairs() ? rank / 2 : rank - pairs()) ^ (1 << dimension);
    return corner < pairs() ? 2 * corner + 1 : corner + pairs();
  }

  private int pairs() {
    return size - Integer.highestOneBit(size);
  }
}
