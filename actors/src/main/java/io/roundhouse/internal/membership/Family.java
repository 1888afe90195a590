package io.roundhouse.internal.membership;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * A member's neighbours in the tree of a communicator's live members. A member's parent is its
 * nearest live ancestor. Those without one hang on the lowest live member, which is the leader.
 *
 * @param parent {@link #NONE} for the leader
 */
record Family(int parent, List<Integer> children) {
  static final int NONE = -1;
  static final int DEGREE = 8;

  static Family of(int member, int size, IntPredicate hasDeparted) {
    int parent = parentOf(member, hasDeparted);
    List<Integer> children = new ArrayList<>();
    addLiveBelow(parent == NONE ? 0 : member, member, size, hasDeparted, children);
    return new Family(parent, children);
  }

  private static int parentOf(int member, IntPredicate hasDeparted) {
    for (int ancestor = member; ancestor > 0; ) {
      ancestor = (ancestor - 1) / DEGREE;
      if (!hasDeparted.test(ancestor)) {
        return ancestor;
      }
    }
    return IntStream.range(0, member).filter(hasDeparted.negate()).findFirst().orElse(NONE);
  }

  private static void addLiveBelow(
      int node, int self, int size, IntPredicate hasDeparted, List<Integer> found) {
    for (int child = node * DEGREE + 1; child <= node * DEGREE + DEGREE && child < size; child++) {
      if (child == self || hasDeparted.test(child)) {
        addLiveBelow(child, self, size, hasDeparted, found);
      } else {
        found.add(child);
      }
    }
  }
}
