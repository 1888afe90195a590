package io.roundhouse.internal.schedules.algorithms;

import static io.roundhouse.internal.schedules.Region.OUTPUT;

import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Shape;
import java.util.List;

/** No rank finishes before every rank has started. */
final class Barrier implements Repertoire {
  private static final Range NOTHING = new Range(OUTPUT, 0, 0);

  /** Empty messages within a host are so cheap that its tree is best kept shallow. */
  private static final int HOST_RADIX = 8;

  private static final Algorithm DISSEMINATION =
      Algorithm.of("dissemination", Barrier::dissemination);
  private static final Algorithm TWO_LEVEL = Algorithm.twoLevel(Barrier::twoLevel);

  @Override
  public List<Algorithm> algorithms() {
    return List.of(DISSEMINATION, TWO_LEVEL, RemoteMemory.BARRIER);
  }

  @Override
  public Algorithm choose(Shape shape, Placement placement) {
    if (RemoteMemory.pays(shape, placement)) {
      return RemoteMemory.BARRIER;
    }
    return Hosts.of(placement).haveTwoLevels() ? TWO_LEVEL : DISSEMINATION;
  }

  /** Each round doubles the number of ranks that a rank has heard from, directly or not. */
  private static void dissemination(Draft draft, Shape shape, int rank, int size) {
    // Where ranks can pair up, TCP's acknowledgements ride on the answers.
    boolean pairsUp = Integer.bitCount(size) == 1;
    for (long distance = 1; distance < size; distance *= 2) {
      int ahead = pairsUp ? rank ^ (int) distance : Math.floorMod(rank + distance, size);
      int behind = pairsUp ? ahead : Math.floorMod(rank - distance, size);
      draft.send(ahead, NOTHING).receive(behind, NOTHING).endRound();
    }
  }

  /** Ranks report up a tree to their host's leader, who meets the others and then releases them. */
  private static void twoLevel(Draft draft, Shape shape, int rank, Placement placement) {
    var hosts = Hosts.of(placement);
    List<Integer> group = hosts.groupOf(rank);
    if (draft.hasBoard()) {
      draft.among(
          group,
          rank,
          place -> BoardCopies.collect(draft, _ -> NOTHING, NOTHING, shape, place, group.size()));
      DISSEMINATION.buildAmong(hosts.leaders(), draft, shape, rank);
      draft.among(group, rank, place -> BoardCopies.broadcast(draft, shape, place, group.size()));
      return;
    }
    var tree = new Tree(group.size(), 0, HOST_RADIX);
    int node = group.indexOf(rank);
    tree.children(node).forEach(child -> draft.receive(group.get(child), NOTHING));
    draft.endRound();
    if (node != 0) {
      int parent = group.get(tree.parent(node));
      draft.send(parent, NOTHING).receive(parent, NOTHING).endRound();
    }
    DISSEMINATION.buildAmong(hosts.leaders(), draft, shape, rank);
    tree.children(node).reversed().forEach(child -> draft.send(group.get(child), NOTHING));
  }
}
