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
   * Combines {@code count} elements at {@code offset} with those of {@code in} from {@code first}
   * on. They fill at most one workspace block.
   */
  void apply(A in, A out, int first, int count, MemorySegment arrived, long offset);
}
