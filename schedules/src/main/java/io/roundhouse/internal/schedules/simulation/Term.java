package io.roundhouse.internal.schedules.simulation;

/** An expression over the ranks' data. {@link Terms} makes equal ones identical. */
sealed interface Term {
  /** One rank's own data. */
  record Data(int rank) implements Term {}

  /** left ⊕ right. It is no record, since a record would compare and hash the whole tree. */
  final class Reduction implements Term {
    final Term left;
    final Term right;

    Reduction(Term left, Term right) {
      this.left = left;
      this.right = right;
    }
  }
}
