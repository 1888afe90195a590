package io.roundhouse.internal.schedules.algorithms;

import io.roundhouse.internal.schedules.Shape;

/** The cost of passing segments from rank to rank, each while the next one arrives. */
final class Chain {
  /** What a round's rendezvous and drain are taken to cost, in bytes on the wire. */
  static final long ROUND_COST_BYTES = 64 << 10;

  private static final int MAX_SEGMENTS = 256;

  private Chain() {}

  /** The s that minimises (s + forwarders) × (round cost + bytes / s). */
  static int segments(Shape shape, int size) {
    double forwarders = Math.max(0, size - 2);
    long best = (long) Math.sqrt(forwarders * shape.bytes() / ROUND_COST_BYTES);
    return Math.clamp(Math.min(best, shape.count()), 1, MAX_SEGMENTS);
  }

  /** The time until the last rank has everything, in bytes on the wire. */
  static double cost(Shape shape, int size) {
    double segments = segments(shape, size);
    return (segments + size - 2) * (ROUND_COST_BYTES + (double) shape.bytes() / segments);
  }
}
