package io.roundhouse.internal.schedules.algorithms;

import static io.roundhouse.internal.schedules.Region.INPUT;
import static io.roundhouse.internal.schedules.Region.OUTPUT;
import static io.roundhouse.internal.schedules.Region.SCRATCH;

import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Region;
import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.schedules.Shape;
import java.util.List;
import java.util.function.IntFunction;

/** The root gets every rank's block. */
final class Gather implements Repertoire {
  /** Above this, forwarding a block costs more than the root's message for it does. */
  private static final long TREE_MAX_BLOCK_BYTES = 2 << 10;

  private static final int TREE_MIN_RANKS = 8;

  static final Algorithm LINEAR = Algorithm.of("linear", Gather::linear);
  private static final Algorithm TREE = Algorithm.of("tree", Gather::tree).onlyIf(Gather::treeFits);

  @Override
  public List<Algorithm> algorithms() {
    return List.of(LINEAR, TREE, TwoLevelBlocks.GATHER);
  }

  @Override
  public Algorithm choose(Shape shape, Placement placement) {
    if (TwoLevelBlocks.gatherPays(shape, placement)) {
      return TwoLevelBlocks.GATHER;
    }
    return treePays(shape, placement.size()) ? TREE : LINEAR;
  }

  static boolean treeFits(Shape shape, int size) {
    return shape.bytes() <= Scratch.BYTES / size;
  }

  static boolean treePays(Shape shape, int size) {
    return size >= TREE_MIN_RANKS && shape.bytes() <= TREE_MAX_BLOCK_BYTES && treeFits(shape, size);
  }

  /** Receives a block from every other rank, a window at a time. */
  static void collect(Draft draft, IntFunction<Range> block, int rank, int size) {
    for (int peer = 0; peer < size; peer++) {
      if (peer != rank) {
        draft.receive(peer, block.apply(peer)).endRoundIfFull();
      }
    }
    draft.endRound();
  }

  private static void linear(Draft draft, Shape shape, int rank, int size) {
    draft.by(Round.Delivery.FANNED);
    Range own = Stretch.all(shape).in(INPUT);
    if (rank != shape.root()) {
      draft.send(shape.root(), own);
      return;
    }
    Blocks blocks = Blocks.received(shape);
    if (!shape.inPlace()) {
      draft.copy(own, blocks.get(rank).in(OUTPUT));
    }
    collect(draft, peer -> blocks.get(peer).in(OUTPUT), rank, size);
  }

  /** Each rank gathers its subtree's blocks, and sends them up as one message. */
  private static void tree(Draft draft, Shape shape, int rank, int size) {
    var tree = new OrderedTree(size, shape.root());
    Range own = Stretch.all(shape).in(INPUT);
    List<OrderedTree.Subtree> children = tree.children(rank);
    boolean isRoot = rank == shape.root();
    if (!isRoot && children.isEmpty()) {
      draft.send(tree.parent(rank), own);
      return;
    }
    OrderedTree.Subtree mine = tree.subtree(rank);
    Blocks blocks = index -> (index - mine.first()) * shape.count();
    Region work = isRoot ? OUTPUT : SCRATCH;
    if (!shape.inPlace()) {
      draft.copy(own, blocks.get(rank).in(work));
    }
    for (OrderedTree.Subtree child : children) {
      draft.receive(child.leader(), blocks.run(child.first(), child.end()).in(work));
    }
    draft.endRound();
    if (!isRoot) {
      draft.send(tree.parent(rank), blocks.run(mine.first(), mine.end()).in(work));
    }
  }
}
