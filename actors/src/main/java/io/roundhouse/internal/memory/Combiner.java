package io.roundhouse.internal.memory;

import io.roundhouse.internal.transport.FrameMemory;
import java.lang.foreign.MemorySegment;

/**
 * A reduction applied to one element type. Any thread may call it at any time.
 *
 * <p>Offsets and lengths are in bytes, and lengths are whole units. The target is the same range as
 * an operand, or disjoint from it.
 */
public interface Combiner {

  /** The size of the smallest piece that can be combined: an element, or a group of them. */
  int unitBytes();

  boolean commutative();

  /** Combines native staging memory, which is read in place, with {@code operand}. */
  void combine(
      MemorySegment arrived,
      long arrivedOffset,
      Span operand,
      long operandOffset,
      Span target,
      long targetOffset,
      long length,
      boolean arrivedIsLeft);

  /**
   * Combines a frame's payload with the whole operand, if that is quicker without a segment.
   * Returns whether it did. Only a commutative combiner may.
   */
  default boolean combineFew(FrameMemory ring, int at, Extent operand, Extent target) {
    return false;
  }

  /** Combines two spans. */
  void combine(
      Span left,
      long leftOffset,
      Span right,
      long rightOffset,
      Span target,
      long targetOffset,
      long length);
}
