package io.roundhouse.internal.reduction;

import java.lang.foreign.MemorySegment;

/**
 * One operation's loop over one type of array, in the shape that C2 vectorises: both arrays take
 * the same index, so it does not matter whether they alias, and the segment is always native. Each
 * loop is a method of its own, and so has its own profile.
 */
@FunctionalInterface
interface Kernel<A> {
  int LONGEST_RUN = 1 << 16;

  /**
   * Combines {@code count} elements at {@code offset} with those of {@code in} from {@code first}
   * on. There are at most {@link #LONGEST_RUN}.
   */
  void apply(A in, A out, int first, int count, MemorySegment arrived, long offset);
}
