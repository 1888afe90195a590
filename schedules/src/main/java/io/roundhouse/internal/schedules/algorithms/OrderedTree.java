package io.roundhouse.internal.schedules.algorithms;

import java.util.ArrayList;
import java.util.List;

/**
 * A binomial tree in which every subtree is a run of consecutive ranks, whichever rank is the root.
 * Runs double from level to level, and each is led by the root or else by its first rank.
 */
record OrderedTree(int size, int root) {
  /** The ranks from {@code first} up to, but without, {@code end}. */
  record Subtree(int leader, int first, int end) {}

  Subtree subtree(int rank) {
    return run(rank, height(rank));
  }

  /** The parent of any rank but the root. */
  int parent(int rank) {
    return run(rank, height(rank) + 1).leader();
  }

  /** Smallest first. Each adjoins the run that the rank and the children before it make. */
  List<Subtree> children(int rank) {
    var children = new ArrayList<Subtree>();
    int height = height(rank);
    for (int level = 0; level < height; level++) {
      int sibling = ((rank >> level) ^ 1) << level;
      if (sibling < size) {
        children.add(run(sibling, level));
      }
    }
    return children;
  }

  /** The highest level at which a rank leads. */
  private int height(int rank) {
    int level = 0;
    while (1L << level < size && run(rank, level + 1).leader() == rank) {
      level++;
    }
    return level;
  }

  private Subtree run(int rank, int level) {
    int first = (rank >> level) << level;
    int end = (int) Math.min(size, first + (1L << level));
    return new Subtree(first <= root && root < end ? root : first, first, end);
  }
}
