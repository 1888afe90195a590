package io.roundhouse.internal.schedules.algorithms;

import io.roundhouse.internal.schedules.Shape;
import io.roundhouse.internal.schedules.tuning.Tuning;

/** The cost of passing segments from rank to rank, each while the next one arrives. */
final class Chain {
  private static final int MAX_SEGMENTS = 256;

  private Chain() {}

  /** The s that minimises (s + forwarders) × (round cost + bytes / s). */
  static int segments(Shape shape, int size, Tuning tuning) {
    double forwarders = Math.max(0, size - 2);
    long best = (long) Math.sqrt(forwarders * shape.bytes() / tuning.roundCostBytes());
    return Math.clamp(Math.min(best, shape.count()), 1, MAX_SEGMENTS);
  }

  /** The time until the last rank has everything, in bytes on the wire. */
  static double cost(Shape shape, int size, Tuning tuning) {
    double segments = segments(shape, size, tuning);
    return (segments + size - 2) * (tuning.roundCostBytes() + (double) shape.bytes() / segments);
  }
}
