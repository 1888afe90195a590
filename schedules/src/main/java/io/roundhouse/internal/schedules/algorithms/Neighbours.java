package io.roundhouse.internal.schedules.algorithms;

import static io.roundhouse.internal.schedules.Region.INPUT;
import static io.roundhouse.internal.schedules.Region.OUTPUT;

import io.roundhouse.internal.schedules.Neighbourhood;
import io.roundhouse.internal.schedules.Shape;
import java.util.function.IntFunction;

/** Each rank exchanges blocks with its neighbours, all in one round. */
final class Neighbours {
  static final Algorithm ALLGATHER =
      Algorithm.of(
          "direct",
          (draft, shape, rank, _) -> exchange(draft, shape, _ -> Stretch.all(shape), rank));
  static final Algorithm ALLTOALL =
      Algorithm.of(
          "direct",
          (draft, shape, rank, _) -> exchange(draft, shape, Blocks.sent(shape)::get, rank));

  private Neighbours() {}

  private static void exchange(Draft draft, Shape shape, IntFunction<Stretch> sent, int rank) {
    Neighbourhood neighbours = shape.neighbourhood();
    Blocks received = Blocks.received(shape);
    var fromSelf = neighbours.blocksFrom(rank).iterator();
    for (int block = 0; block < neighbours.destinations().size(); block++) {
      int peer = neighbours.destinations().get(block);
      if (peer == rank) {
        draft.copy(sent.apply(block).in(INPUT), received.get(fromSelf.next()).in(OUTPUT));
      } else if (peer != Neighbourhood.NONE) {
        draft.send(peer, sent.apply(block).in(INPUT));
      }
    }
    for (int block : neighbours.receiveOrder()) {
      int peer = neighbours.sources().get(block);
      if (peer != rank && peer != Neighbourhood.NONE) {
        draft.receive(peer, received.get(block).in(OUTPUT));
      }
    }
  }
}
