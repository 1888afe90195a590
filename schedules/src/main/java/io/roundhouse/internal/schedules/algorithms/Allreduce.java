package io.roundhouse.internal.schedules.algorithms;

import static io.roundhouse.internal.schedules.Region.OUTPUT;

import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Region;
import io.roundhouse.internal.schedules.Shape;
import io.roundhouse.internal.schedules.tuning.Tuning;
import java.util.List;

/**
 * Every rank gets the reduction of all ranks' data. For each unit all ranks hold the value of one
 * expression tree, so floating-point results agree to the bit. A non-commutative reduction folds in
 * rank order.
 */
final class Allreduce implements Repertoire {
  private static final long DOUBLING_MAX_BYTES = 8 << 10;

  /** Between two ranks doubling sends no more than halving does, and saves a round. */
  private static final long PAIR_DOUBLING_MAX_BYTES = 64 << 10;

  private static final int DOUBLING_MAX_SEGMENTS = 1024;

  /** Above this, consecutive ranks do better to share the work than to leave it to a leader. */
  private static final long TWO_LEVEL_MAX_BYTES = 64 << 10;

  /** A block this small may still be in the cache when the next round sends it on. */
  private static final long RING_BLOCK_BYTES = 2 << 20;

  /** Where rounds are dear, blocks grow until their bytes take this many times as long. */
  private static final int RING_BLOCK_ROUND_COSTS = 32;

  /** Blocks grow rather than let further segments take the ring past this many rounds. */
  private static final int RING_MAX_ROUNDS = 1024;

  private static final Algorithm TREE = Algorithm.of("tree", Allreduce::tree);
  private static final Algorithm DOUBLING =
      Algorithm.of("recursive-doubling", Allreduce::doubling)
          .onlyIf((shape, _) -> fitsDoubling(shape));
  private static final Algorithm HALVING =
      Algorithm.of("reduce-scatter-allgather", Allreduce::halving);
  private static final Algorithm RING =
      Algorithm.of("ring", Allreduce::ring).onlyIf((shape, _) -> shape.commutative());
  private static final Algorithm TWO_LEVEL =
      Algorithm.twoLevel(Allreduce::twoLevel).onlyIf((shape, _) -> Scratch.suffices(shape, 2));

  @Override
  public List<Algorithm> algorithms() {
    return List.of(TREE, DOUBLING, HALVING, RING, TWO_LEVEL, RemoteMemory.ALLREDUCE);
  }

  @Override
  public Algorithm choose(Shape shape, Placement placement) {
    if (RemoteMemory.pays(shape, placement)) {
      return RemoteMemory.ALLREDUCE;
    }
    Hosts hosts = Hosts.forReducing(shape, placement);
    boolean twoLevelPays =
        hosts.haveTwoLevels()
            && (shape.bytes() <= TWO_LEVEL_MAX_BYTES
                || !hosts.areConsecutive()
                || hosts.favourLeaders(placement))
            && TWO_LEVEL.supports(shape, placement.size());
    return twoLevelPays ? TWO_LEVEL : choose(shape, placement.size());
  }

  private static Algorithm choose(Shape shape, int size) {
    if (shape.bytes() <= (size == 2 ? PAIR_DOUBLING_MAX_BYTES : DOUBLING_MAX_BYTES)) {
      return DOUBLING;
    }
    return Ring.beatsHalving(shape, size) ? RING : HALVING;
  }

  /** Each host reduces to its leader, the leaders allreduce, and each broadcasts to its host. */
  private static void twoLevel(Draft draft, Shape shape, int rank, Placement placement) {
    Hosts hosts = Hosts.forReducing(shape, placement);
    List<Integer> group = hosts.groupOf(rank);
    long count = shape.count();
    int unitBytes = shape.unitBytes();
    if (group.size() == 1) {
      choose(shape, hosts.groups().size()).buildAmong(hosts.leaders(), draft, shape, rank);
      return;
    }
    var up = Shape.reduce(0, count, unitBytes, shape.inPlace(), shape.commutative());
    var across = Shape.allreduce(count, unitBytes, /* inPlace= */ true, shape.commutative());
    var down = Shape.broadcast(0, count, unitBytes);
    BoardAlgorithms.orElse(draft, up, Reduce.choose(up, group.size(), Tuning.DEFAULT))
        .buildAmong(group, draft, up, rank);
    choose(across, hosts.groups().size()).buildAmong(hosts.leaders(), draft, across, rank);
    BoardAlgorithms.orElse(draft, down, Broadcast.choose(down, group.size(), Tuning.DEFAULT))
        .buildAmong(group, draft, down, rank);
  }

  /** Reduces up a binomial tree to rank 0, which broadcasts. */
  private static void tree(Draft draft, Shape shape, int rank, int size) {
    var tree = new Tree(size, 0, 2);
    Range result = Stretch.all(shape).in(OUTPUT);
    Range partial = Stretch.all(shape).in(shape.source());
    for (int child : tree.children(rank)) {
      draft.receiveReduce(child, partial, result, /* arrivedIsLeft= */ false).endRound();
      partial = result;
    }
    if (rank == 0) {
      draft.copy(partial, result);
    } else {
      draft.send(tree.parent(rank), partial).endRound();
    }
    Broadcast.tree(draft, Shape.broadcast(0, shape.count(), shape.unitBytes()), rank, size);
  }

  private static void doubling(Draft draft, Shape shape, int rank, int size) {
    var cube = new Hypercube(size);
    for (Stretch segment : Stretch.all(shape).split(Scratch.segments(shape.count(), shape, 1))) {
      Range data = segment.in(shape.source());
      Range result = segment.in(OUTPUT);
      if (cube.rests(rank)) {
        rest(draft, data, result, cube.partner(rank));
      } else {
        Doubling.reduce(draft, data, result, Scratch.buffer(0, segment.count()), rank, cube);
        deliver(draft, result, rank, cube);
      }
    }
  }

  private static boolean fitsDoubling(Shape shape) {
    return shape.unitBytes() <= Scratch.BYTES
        && shape.count() <= Scratch.units(shape, 1) * DOUBLING_MAX_SEGMENTS;
  }

  /** Ranks halve, then retrace their steps with the results. */
  private static void halving(Draft draft, Shape shape, int rank, int size) {
    var cube = new Hypercube(size);
    Range data = Stretch.all(shape).in(shape.source());
    Range result = Stretch.all(shape).in(OUTPUT);
    if (cube.rests(rank)) {
      rest(draft, data, result, cube.partner(rank));
      return;
    }
    for (Halving.Split split : Halving.reduce(draft, data, result, rank, cube).reversed()) {
      draft.send(split.peer(), split.kept().of(result));
      draft.receive(split.peer(), split.given().of(result)).endRound();
    }
    deliver(draft, result, rank, cube);
  }

  /** Hands the data to the rank that stands for this one, and waits for the result. */
  private static void rest(Draft draft, Range data, Range result, int partner) {
    draft.send(partner, data).endRound();
    draft.receive(partner, result).endRound();
  }

  private static void deliver(Draft draft, Range result, int rank, Hypercube cube) {
    if (cube.standsForTwo(rank)) {
      draft.send(cube.partner(rank), result);
    }
    draft.endRound();
  }

  /** Each block of a segment goes round once to be reduced, and once more to be shared. */
  private static void ring(Draft draft, Shape shape, int rank, int size) {
    Stretch all = Stretch.all(shape);
    if (size == 1) {
      draft.copy(all.in(shape.source()), all.in(OUTPUT));
      return;
    }
    long blockBytes =
        Math.max(RING_BLOCK_BYTES, RING_BLOCK_ROUND_COSTS * draft.tuning().roundCostBytes());
    long wanted = Math.min(Math.ceilDiv(shape.bytes(), blockBytes * size), all.count() / size);
    int segments = Math.clamp(wanted, 1, Math.max(1, RING_MAX_ROUNDS / 2 / (size - 1)));
    for (int index = 0; index < segments; index++) {
      circulate(draft, all.part(index, segments), shape.source(), rank, size);
    }
  }

  private static void circulate(Draft draft, Stretch segment, Region source, int rank, int size) {
    int next = (rank + 1) % size;
    int previous = Math.floorMod(rank - 1, size);
    Range outgoing = segment.part(rank, size).in(source);
    for (int hop = 1; hop <= 2 * (size - 1); hop++) {
      Stretch block = segment.part(Math.floorMod(rank - hop, size), size);
      Range incoming = block.in(OUTPUT);
      draft.send(next, outgoing);
      if (hop < size) {
        draft.receiveReduce(previous, block.in(source), incoming, /* arrivedIsLeft= */ true);
      } else {
        draft.receive(previous, incoming);
      }
      draft.endRound();
      outgoing = incoming;
    }
  }
}
