package io.roundhouse.internal.schedules.algorithms;

import static io.roundhouse.internal.schedules.Region.SCRATCH;

import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Shape;

/** The budget for scratch memory, and how data is cut to keep within it. */
final class Scratch {
  static final int BYTES = 4 << 20;

  /** Segments outgrow the budget rather than pass this number, which keeps a schedule small. */
  static final int MAX_SEGMENTS = 4096;

  private Scratch() {}

  /** One of several equal buffers that lie side by side. */
  static Range buffer(int index, long count) {
    return new Range(SCRATCH, index * count, count);
  }

  /** The units in each of so many buffers; at least one, however large a unit is. */
  static long units(Shape shape, int buffers) {
    return Math.max(1, BYTES / buffers / shape.unitBytes());
  }

  /** How many segments {@code count} units make, if so many buffers must each hold one. */
  static int segments(long count, Shape shape, int buffers) {
    return Math.clamp(Math.ceilDiv(count, units(shape, buffers)), 1, MAX_SEGMENTS);
  }

  /** Whether the shape's segments keep within the budget. */
  static boolean suffices(Shape shape, int buffers) {
    return shape.unitBytes() <= BYTES / buffers
        && shape.count() <= units(shape, buffers) * MAX_SEGMENTS;
  }
}
