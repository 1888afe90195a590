package io.roundhouse.toolkit;

/** Cuts a grid into regions that follow one another in a file. */
final class Pieces {
  private final Region inFileOrder;
  private final boolean isFortran;

  /** A piece's extent along each axis, except at the grid's end. */
  private final long[] steps;

  private final long count;

  Pieces(Region whole, boolean isFortran, long mostElements) {
    this.isFortran = isFortran;
    inFileOrder = isFortran ? whole.reversed() : whole;
    steps = new long[whole.axes()];
    long room = mostElements;
    long pieces = 1;
    for (int axis = steps.length - 1; axis >= 0; axis--) {
      steps[axis] = Math.clamp(room, 1, inFileOrder.extent(axis));
      room /= inFileOrder.extent(axis);
      pieces *= along(axis);
    }
    count = pieces;
  }

  long count() {
    return count;
  }

  /** The first is the largest. */
  Region get(long index) {
    long[] from = new long[steps.length];
    long rest = index;
    for (int axis = steps.length - 1; axis >= 0; axis--) {
      from[axis] = rest % along(axis) * steps[axis];
      rest /= along(axis);
    }
    Region piece =
        Region.of(steps.length, axis -> from[axis], axis -> from[axis] + steps[axis])
            .intersect(inFileOrder);
    return isFortran ? piece.reversed() : piece;
  }

  private long along(int axis) {
    return Math.ceilDiv(inFileOrder.extent(axis), steps[axis]);
  }
}
