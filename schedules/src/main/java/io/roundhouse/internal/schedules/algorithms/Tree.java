package io.roundhouse.internal.schedules.algorithms;

import java.util.ArrayList;
import java.util.List;

/**
 * A k-nomial tree. Its nodes are the ranks counted from the root, and each subtree is a run of
 * consecutive nodes that starts with its own root.
 */
record Tree(int size, int root, int radix) {
  int node(int rank) {
    return Math.floorMod(rank - root, size);
  }

  /** The rank of a node; nodes wrap around. */
  int rank(int node) {
    return Math.floorMod((long) node + root, size);
  }

  /** The parent of any node but 0. */
  int parent(int node) {
    return (int) (node - node % (reach(node) * radix));
  }

  /** The number of nodes in a subtree, its root included. */
  int subtreeSize(int node) {
    return (int) Math.min(reach(node), size - node);
  }

  /** A node's children, nearest first. */
  List<Integer> children(int node) {
    var children = new ArrayList<Integer>();
    int end = node + subtreeSize(node);
    for (long stride = 1; node + stride < end; stride *= radix) {
      for (int digit = 1; digit < radix && node + digit * stride < end; digit++) {
        children.add((int) (node + digit * stride));
      }
    }
    return children;
  }

  /** The size of a subtree if the tree were full. */
  private long reach(int node) {
    long reach = 1;
    while (reach < size && node % (reach * radix) == 0) {
      reach *= radix;
    }
    return reach;
  }
}
