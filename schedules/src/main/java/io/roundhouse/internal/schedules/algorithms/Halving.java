package io.roundhouse.internal.schedules.algorithms;

import io.roundhouse.internal.schedules.Range;
import java.util.ArrayList;
import java.util.List;

/** Neighbours on a hypercube each reduce half of what they share. The nearest go first. */
final class Halving {
  /** One exchange: the rank keeps one half of the data that it shared with its peer. */
  record Split(int peer, Stretch kept, Stretch given) {}

  private Halving() {}

  /**
   * Reduces in rank order, on a rank that does not rest. The last split's kept half ends at its
   * place in {@code work}, which is as long as the data and may be the data.
   */
  static List<Split> reduce(Draft draft, Range data, Range work, int rank, Hypercube cube) {
    var splits = new ArrayList<Split>();
    Range partial = cube.absorbPartner(draft, rank, data, work);
    var shared = new Stretch(0, data.count());
    for (int dimension = 0; dimension < cube.dimensions(); dimension++) {
      int peer = cube.neighbour(rank, dimension);
      int half = rank < peer ? 0 : 1;
      var split = new Split(peer, shared.part(half, 2), shared.part(1 - half, 2));
      exchange(draft, split, partial, work, rank);
      splits.add(split);
      shared = split.kept();
      partial = work;
    }
    draft.copy(partial, work);
    return splits;
  }

  static void exchange(Draft draft, Split split, Range partial, Range work, int rank) {
    int peer = split.peer();
    draft.send(peer, split.given().of(partial));
    draft.receiveReduce(peer, split.kept().of(partial), split.kept().of(work), peer < rank);
    draft.endRound();
  }
}
