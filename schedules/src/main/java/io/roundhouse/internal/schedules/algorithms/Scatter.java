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

/** Every rank gets its block of the root's input: a gather run backwards. */
final class Scatter implements Repertoire {
  /** Many sockets at once can overflow the host's own queue, which TCP is slow to recover from. */
  private static final long MOST_BYTES_IN_TCP_ROUND = 256 << 10;

  static final Algorithm LINEAR = Algorithm.placed("linear", Scatter::linear);
  private static final Algorithm TREE =
      Algorithm.of("tree", Scatter::tree).onlyIf(Gather::treeFits);

  @Override
  public List<Algorithm> algorithms() {
    return List.of(LINEAR, TREE, TwoLevelBlocks.SCATTER);
  }

  @Override
  public Algorithm choose(Shape shape, Placement placement) {
    if (TwoLevelBlocks.gatherPays(shape, placement)) {
      return TwoLevelBlocks.SCATTER;
    }
    return Gather.treePays(shape, placement.size()) ? TREE : LINEAR;
  }

  private static void linear(Draft draft, Shape shape, int rank, Placement placement) {
    draft.by(Round.Delivery.FANNED);
    Range own = Stretch.all(shape).in(OUTPUT);
    if (rank != shape.root()) {
      draft.receive(shape.root(), own);
      return;
    }
    Blocks blocks = Blocks.sent(shape);
    if (!shape.inPlace()) {
      draft.copy(blocks.get(rank).in(INPUT), own);
    }
    long mostInRound = placement.crossesTcp() ? MOST_BYTES_IN_TCP_ROUND : Long.MAX_VALUE;
    long inRound = 0;
    for (int peer = 0; peer < placement.size(); peer++) {
      if (peer != rank) {
        draft.send(peer, blocks.get(peer).in(INPUT)).endRoundIfFull();
        inRound += blocks.get(peer).count() * shape.unitBytes();
        if (inRound >= mostInRound) {
          draft.endRound();
          inRound = 0;
        }
      }
    }
  }

  /** Each rank gets its subtree's blocks as one message, and serves its largest child first. */
  private static void tree(Draft draft, Shape shape, int rank, int size) {
    var tree = new OrderedTree(size, shape.root());
    Range own = Stretch.all(shape).in(OUTPUT);
    List<OrderedTree.Subtree> children = tree.children(rank);
    boolean isRoot = rank == shape.root();
    if (!isRoot && children.isEmpty()) {
      draft.receive(tree.parent(rank), own);
      return;
    }
    OrderedTree.Subtree mine = tree.subtree(rank);
    Blocks blocks = index -> (index - mine.first()) * shape.count();
    Region work = isRoot ? INPUT : SCRATCH;
    if (!isRoot) {
      draft.receive(tree.parent(rank), blocks.run(mine.first(), mine.end()).in(work)).endRound();
    }
    if (!shape.inPlace()) {
      draft.copy(blocks.get(rank).in(work), own);
    }
    for (OrderedTree.Subtree child : children.reversed()) {
      draft.send(child.leader(), blocks.run(child.first(), child.end()).in(work));
    }
  }
}
