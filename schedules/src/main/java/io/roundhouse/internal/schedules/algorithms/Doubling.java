package io.roundhouse.internal.schedules.algorithms;

import io.roundhouse.internal.schedules.Range;

/** Neighbours on a hypercube swap all that they have, and both reduce it, in rank order. */
final class Doubling {
  private Doubling() {}

  /**
   * Leaves the reduction in {@code result} on every rank that does not rest, and must not be called
   * on one that does. A swap cannot write what it sends, so results alternate with {@code spare}.
   */
  static void reduce(Draft draft, Range data, Range result, Range spare, int rank, Hypercube cube) {
    int swaps = cube.dimensions();
    Range partial = cube.absorbPartner(draft, rank, data, swaps % 2 == 0 ? result : spare);
    for (int dimension = 0; dimension < swaps; dimension++) {
      Range target = (swaps - dimension) % 2 == 1 ? result : spare;
      if (partial.equals(target)) {
        draft.copy(partial, spare);
        partial = spare;
      }
      int peer = cube.neighbour(rank, dimension);
      draft.send(peer, partial).receiveReduce(peer, partial, target, peer < rank).endRound();
      partial = target;
    }
    draft.copy(partial, result);
  }
}
