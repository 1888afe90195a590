package io.roundhouse.internal.schedules.algorithms;

import static io.roundhouse.internal.schedules.Region.OUTPUT;

import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Shape;
import io.roundhouse.internal.schedules.tuning.Tuning;
import java.util.List;

/** Every rank gets the root's data. Each unit reaches a rank once, and the root only reads. */
final class Broadcast implements Repertoire {
  /** Up to here latency is what counts. */
  private static final long SMALL_BYTES = 12 << 10;

  /** With fewer ranks a tree is too shallow for scattering to repay its extra rounds. */
  private static final int SCATTER_MIN_RANKS = 8;

  private static final Algorithm TREE = Algorithm.of("tree", Broadcast::tree);
  private static final Algorithm CHAIN = Algorithm.of("chain", Broadcast::chain);
  private static final Algorithm SCATTER_ALLGATHER =
      Algorithm.of("scatter-allgather", Broadcast::scatterAllgather);
  private static final Algorithm TWO_LEVEL = Algorithm.twoLevel(Broadcast::twoLevel);

  @Override
  public List<Algorithm> algorithms() {
    return List.of(TREE, CHAIN, SCATTER_ALLGATHER, TWO_LEVEL, RemoteMemory.BROADCAST);
  }

  @Override
  public Algorithm choose(Shape shape, Placement placement) {
    if (RemoteMemory.pays(shape, placement)) {
      return RemoteMemory.BROADCAST;
    }
    Algorithm flat = choose(shape, placement.size(), Tuning.DEFAULT.on(placement));
    var hosts = Hosts.of(placement);
    // A chain along consecutive ranks already enters each host once, and never pauses.
    boolean chainDoes =
        flat.equals(CHAIN) && hosts.areConsecutive() && !hosts.favourLeaders(placement);
    return hosts.haveTwoLevels() && !chainDoes ? TWO_LEVEL : flat;
  }

  /** The best for ranks that are all equally far apart. */
  static Algorithm choose(Shape shape, int size, Tuning tuning) {
    if (size <= 2 || shape.bytes() <= SMALL_BYTES) {
      return TREE;
    }
    // Filling the chain then adds at most half to the time of one hop.
    if (Chain.segments(shape, size, tuning) >= 2L * (size - 2)) {
      return CHAIN;
    }
    return size >= SCATTER_MIN_RANKS && shape.count() >= size ? SCATTER_ALLGATHER : TREE;
  }

  /**
   * Small data goes down a wide tree, to all children at once. Large data goes down a binomial tree
   * to one child at a time, so that the deepest subtree does not share the link.
   */
  static void tree(Draft draft, Shape shape, int rank, int size) {
    int radix = shape.bytes() <= SMALL_BYTES ? draft.tuning().radix(size, shape.bytes()) : 2;
    var tree = new Tree(size, shape.root(), radix);
    int node = tree.node(rank);
    Range data = Stretch.all(shape).in(OUTPUT);
    if (node != 0) {
      draft.receive(tree.rank(tree.parent(node)), data).endRound();
    }
    for (int child : tree.children(node).reversed()) {
      draft.send(tree.rank(child), data);
      if (radix == 2) {
        draft.endRound();
      }
    }
  }

  /** Each rank passes a segment on to the next while it receives the following one. */
  private static void chain(Draft draft, Shape shape, int rank, int size) {
    int next = (rank + 1) % size;
    int segments = Chain.segments(shape, size, draft.tuning());
    for (int index = 0; index < segments; index++) {
      Range segment = Stretch.all(shape).part(index, segments).in(OUTPUT);
      if (rank != shape.root()) {
        draft.receive(Math.floorMod(rank - 1, size), segment);
      }
      draft.endRound();
      if (next != shape.root()) {
        draft.send(next, segment);
      }
    }
  }

  /** The data goes to one leader on each host, and from there to the host's other ranks. */
  private static void twoLevel(Draft draft, Shape shape, int rank, Placement placement) {
    var hosts = Hosts.of(placement);
    List<Integer> leaders = hosts.leaders(shape.root());
    Shape across = among(leaders, shape);
    choose(across, leaders.size(), Tuning.DEFAULT.on(placement))
        .buildAmong(leaders, draft, across, rank);
    List<Integer> group = hosts.groupOf(rank);
    Shape down = among(group, shape);
    BoardAlgorithms.orElse(draft, down, choose(down, group.size(), Tuning.DEFAULT))
        .buildAmong(group, draft, down, rank);
  }

  private static Shape among(List<Integer> team, Shape shape) {
    int root = team.indexOf(Hosts.leader(team, shape.root()));
    return Shape.broadcast(root, shape.count(), shape.unitBytes());
  }

  /** A binomial tree hands each node the blocks of its subtree, then all gather the rest. */
  private static void scatterAllgather(Draft draft, Shape shape, int rank, int size) {
    var tree = new Tree(size, shape.root(), 2);
    int node = tree.node(rank);
    Stretch data = Stretch.all(shape);
    if (node != 0) {
      draft.receive(tree.rank(tree.parent(node)), subtreeBlocks(data, tree, node)).endRound();
    }
    for (int child : tree.children(node).reversed()) {
      draft.send(tree.rank(child), subtreeBlocks(data, tree, child)).endRound();
    }
    // Bruck's allgather, without its rotation: each round doubles the run that a node holds.
    for (int distance = 1; distance < size; distance *= 2) {
      int behind = Math.floorMod(node - distance, size);
      for (Range blocks : missingBlocks(data, tree, behind, distance)) {
        draft.send(tree.rank(behind), blocks);
      }
      for (Range blocks : missingBlocks(data, tree, node, distance)) {
        draft.receive(tree.rank(node + distance), blocks);
      }
      draft.endRound();
    }
  }

  private static Range subtreeBlocks(Stretch data, Tree tree, int node) {
    return data.parts(node, node + tree.subtreeSize(node), tree.size()).in(OUTPUT);
  }

  /** What a node takes from the one {@code distance} ahead: two ranges where the blocks wrap. */
  private static List<Range> missingBlocks(Stretch data, Tree tree, int node, int distance) {
    int size = tree.size();
    int held = Math.max(distance, tree.subtreeSize(node));
    int missing = Math.min(2 * distance, size) - held;
    if (missing <= 0) {
      return List.of();
    }
    Blocks blocks = index -> data.parts(index, index, size).offset();
    return blocks.wrapping((node + held) % size, missing, size).stream()
        .map(span -> span.in(OUTPUT))
        .toList();
  }
}
