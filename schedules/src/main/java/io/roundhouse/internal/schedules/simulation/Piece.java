package io.roundhouse.internal.schedules.simulation;

/**
 * The positions from {@code start} up to {@code end} of a region or a message. They hold one
 * expression, over consecutive units of the ranks' data from {@code firstUnit} on.
 */
record Piece(long start, long end, Term term, long firstUnit) {
  long unitAt(long position) {
    return firstUnit + position - start;
  }

  /** The part between two positions. */
  Piece clip(long from, long to) {
    long first = Math.max(start, from);
    return from <= start && end <= to
        ? this
        : new Piece(first, Math.min(end, to), term, unitAt(first));
  }

  Piece shift(long distance) {
    return distance == 0 ? this : new Piece(start + distance, end + distance, term, firstUnit);
  }

  boolean continuesAs(Piece next) {
    return end == next.start && term.equals(next.term) && unitAt(end) == next.firstUnit;
  }
}
