package io.roundhouse.toolkit;

import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;

/**
 * Where the cells of a grid are.
 *
 * @param owned each rank's cells
 * @param held the cells in this rank's array, which include its own
 */
record Spread(IntFunction<Region> owned, Region held, Buffer array) {
  /** One rank has all cells of the region. The others' arrays are ignored. */
  static Spread onOneRank(int owner, Region region, Buffer array) {
    Region nothing = Region.whole(new long[region.axes()]);
    return new Spread(rank -> rank == owner ? region : nothing, region, array);
  }

  /** The name is that of the argument. */
  Spread checked(String name) {
    if (Objects.requireNonNull(array, name + " must not be null").count() != held.elements()) {
      throw new IllegalArgumentException(
          "The buffer '%s' must have %d elements, for the shape %s, but it is %s"
              .formatted(name, held.elements(), held.shape(), array));
    }
    return this;
  }

  /** Each rank sends to each what is its own here, and is that rank's own in the target. */
  Request<Void> moveTo(Spread target, Communicator ranks) {
    Region mine = owned.apply(ranks.rank());
    Region wanted = target.owned.apply(ranks.rank());
    List<Buffer> sends = new ArrayList<>(ranks.size());
    List<Buffer> receives = new ArrayList<>(ranks.size());
    for (int rank = 0; rank < ranks.size(); rank++) {
      sends.add(held.view(array, mine.intersect(target.owned.apply(rank))));
      receives.add(target.held.view(target.array, wanted.intersect(owned.apply(rank))));
    }
    return ranks.alltoallw(sends, receives);
  }
}
