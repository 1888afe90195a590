package io.roundhouse.internal.reduction;

import java.lang.foreign.MemorySegment;

/**
 * One operation's loop over one type of array, in the shape that C2 vectorises: both arrays take
 * the same index, so it does not matter whether they alias, and the segment is always native. Each
 * loop is a method of its own, and so has its own profile.
 */
@FunctionalInterface
interface Kernel<A> {

  /**
   * Sets {@code out[i]} from {@code in[i]} and element {@code i} of {@code arrived}, for {@code
   * from <= i < to}.
   *
   * @param origin where element 0 would be in {@code arrived}; it may be negative
   */
  void apply(A in, A out, int from, int to, MemorySegment arrived, long origin);
}
