package io.roundhouse.internal.schedules.algorithms;

import static io.roundhouse.internal.schedules.Region.OUTPUT;
import static io.roundhouse.internal.schedules.Region.SCRATCH;

import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Shape;
import io.roundhouse.internal.schedules.tuning.Tuning;
import java.util.List;
import java.util.function.IntFunction;

/**
 * The root gets the reduction of all ranks' data. The others have no output, so they keep partial
 * results in scratch, a segment at a time. Only the ring, the chain and two levels depart from rank
 * order.
 */
final class Reduce implements Repertoire {
  private static final long TREE_MAX_BYTES = 8 << 10;

  private static final Algorithm TREE = Algorithm.of("tree", Reduce::tree);
  private static final Algorithm DOUBLING =
      Algorithm.of("recursive-doubling", Reduce::doubling)
          .onlyIf((shape, _) -> Scratch.suffices(shape, 2));
  private static final Algorithm HALVING = Algorithm.of("reduce-scatter-gather", Reduce::halving);
  private static final Algorithm RING =
      Algorithm.of("ring", Reduce::ring).onlyIf((shape, _) -> shape.commutative());

  private static final Algorithm CHAIN =
      Algorithm.placed("chain", Reduce::chain).onlyIf((shape, _) -> shape.commutative());
  private static final Algorithm TWO_LEVEL =
      Algorithm.twoLevel(Reduce::twoLevel).onlyIf((shape, _) -> shape.bytes() <= Scratch.BYTES / 3);

  @Override
  public List<Algorithm> algorithms() {
    return List.of(TREE, DOUBLING, HALVING, RING, CHAIN, TWO_LEVEL, RemoteMemory.REDUCE);
  }

  @Override
  public Algorithm choose(Shape shape, Placement placement) {
    if (RemoteMemory.pays(shape, placement)) {
      return RemoteMemory.REDUCE;
    }
    Hosts hosts = Hosts.forReducing(shape, placement);
    boolean twoLevelPays =
        hosts.haveTwoLevels()
            && placement.crossesTcp()
            && TWO_LEVEL.supports(shape, placement.size());
    return twoLevelPays ? TWO_LEVEL : choose(shape, placement.size(), Tuning.DEFAULT.on(placement));
  }

  static Algorithm choose(Shape shape, int size, Tuning tuning) {
    if (size <= 2 || shape.bytes() <= TREE_MAX_BYTES || shape.count() < size) {
      return TREE;
    }
    // A chain has each rank send its data only once, which counts where the wire is slow.
    if (shape.commutative()
        && tuning.roundsAreCheap()
        && Chain.segments(shape, size, tuning) >= size - 2) {
      return CHAIN;
    }
    return Ring.beatsHalving(shape, size) ? RING : HALVING;
  }

  /** Each host reduces to its leader, and then the leaders to the root. */
  private static void twoLevel(Draft draft, Shape shape, int rank, Placement placement) {
    Hosts hosts = Hosts.forReducing(shape, placement);
    List<Integer> group = hosts.groupOf(rank);
    List<Integer> leaders = hosts.leaders(shape.root());
    Range data = Stretch.all(shape).in(shape.source());
    Range work = work(Stretch.all(shape), shape, rank);
    if (group.size() > 1) {
      Shape up = among(group, shape, data.equals(work));
      Algorithm within =
          BoardAlgorithms.orElse(draft, up, choose(up, group.size(), Tuning.DEFAULT));
      draft.on(data, work, shape.count(), () -> within.buildAmong(group, draft, up, rank));
    }
    Range partial = group.size() > 1 ? work : data;
    Shape across = among(leaders, shape, rank == shape.root() && partial.equals(work));
    Algorithm between = choose(across, leaders.size(), Tuning.DEFAULT.on(placement));
    draft.on(partial, work, shape.count(), () -> between.buildAmong(leaders, draft, across, rank));
  }

  private static Shape among(List<Integer> team, Shape shape, boolean inPlace) {
    int root = team.indexOf(Hosts.leader(team, shape.root()));
    return Shape.reduce(root, shape.count(), shape.unitBytes(), inPlace, shape.commutative());
  }

  /** Each rank passes a segment on while it receives the next. The chain goes host by host. */
  private static void chain(Draft draft, Shape shape, int rank, Placement placement) {
    List<Integer> order = Hosts.of(placement).groups().stream().flatMap(List::stream).toList();
    int size = order.size();
    int previous = order.get(Math.floorMod(order.indexOf(rank) - 1, size));
    int next = order.get((order.indexOf(rank) + 1) % size);
    int segments =
        Math.max(
            Chain.segments(shape, size, draft.tuning()), Scratch.segments(shape.count(), shape, 2));
    long longest = Math.ceilDiv(shape.count(), segments);
    for (int index = 0; index < segments; index++) {
      Stretch segment = Stretch.all(shape).part(index, segments);
      Range partial = segment.in(shape.source());
      Range work =
          rank == shape.root()
              ? segment.in(OUTPUT)
              : new Range(SCRATCH, index % 2 * longest, segment.count());
      if (size == 1) {
        draft.copy(partial, work);
      } else if (previous != shape.root()) {
        draft.receiveReduce(previous, partial, work, /* arrivedIsLeft= */ true);
        partial = work;
      }
      draft.endRound();
      if (rank != shape.root()) {
        draft.send(next, partial);
      }
    }
  }

  private static void tree(Draft draft, Shape shape, int rank, int size) {
    var tree = new OrderedTree(size, shape.root());
    List<OrderedTree.Subtree> children = tree.children(rank);
    // Two ranks have nobody between them who would need scratch.
    int segments = size <= 2 ? 1 : Scratch.segments(shape.count(), shape, 1);
    for (Stretch segment : Stretch.all(shape).split(segments)) {
      Range partial = segment.in(shape.source());
      Range work = work(segment, shape, rank);
      for (OrderedTree.Subtree child : children) {
        draft.receiveReduce(child.leader(), partial, work, child.leader() < rank).endRound();
        partial = work;
      }
      if (rank == shape.root()) {
        draft.copy(partial, work);
      } else {
        draft.send(tree.parent(rank), partial).endRound();
      }
    }
  }

  private static void doubling(Draft draft, Shape shape, int rank, int size) {
    var cube = new Hypercube(size, shape.root());
    for (Stretch segment : Stretch.all(shape).split(Scratch.segments(shape.count(), shape, 2))) {
      Range data = segment.in(shape.source());
      if (cube.rests(rank)) {
        draft.send(cube.partner(rank), data).endRound();
      } else {
        Range spare = Scratch.buffer(rank == shape.root() ? 0 : 1, segment.count());
        Doubling.reduce(draft, data, work(segment, shape, rank), spare, rank, cube);
      }
    }
  }

  /** Ranks halve, then retrace their steps with the results, each until it has passed its on. */
  private static void halving(Draft draft, Shape shape, int rank, int size) {
    var cube = new Hypercube(size, shape.root());
    int differences = cube.corner(rank) ^ cube.corner(shape.root());
    for (Stretch segment : Stretch.all(shape).split(Scratch.segments(shape.count(), shape, 1))) {
      Range data = segment.in(shape.source());
      if (cube.rests(rank)) {
        draft.send(cube.partner(rank), data).endRound();
        continue;
      }
      Range work = work(segment, shape, rank);
      List<Halving.Split> splits = Halving.reduce(draft, data, work, rank, cube);
      for (int dimension = splits.size() - 1; dimension >= 0; dimension--) {
        Halving.Split split = splits.get(dimension);
        if (differences >> dimension != 0) {
          draft.send(split.peer(), split.kept().of(work)).endRound();
          break;
        }
        draft.receive(split.peer(), split.given().of(work)).endRound();
      }
    }
  }

  /** Each block of a segment goes round once to be reduced, and then straight to the root. */
  private static void ring(Draft draft, Shape shape, int rank, int size) {
    int segments = Scratch.segments(Math.ceilDiv(shape.count(), size), shape, 2);
    for (Stretch segment : Stretch.all(shape).split(segments)) {
      Range result = work(segment.part(rank, size), shape, rank);
      IntFunction<Range> block = owner -> segment.part(owner, size).in(shape.source());
      Ring.reduce(draft, block, _ -> true, result, segment.part(0, size).count(), rank, size);
      if (rank == shape.root()) {
        Gather.collect(draft, owner -> segment.part(owner, size).in(OUTPUT), rank, size);
      } else {
        draft.send(shape.root(), result).endRound();
      }
    }
  }

  private static Range work(Stretch span, Shape shape, int rank) {
    return rank == shape.root() ? span.in(OUTPUT) : Scratch.buffer(0, span.count());
  }
}
