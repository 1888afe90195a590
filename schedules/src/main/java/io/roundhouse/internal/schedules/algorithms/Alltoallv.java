package io.roundhouse.internal.schedules.algorithms;

import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.schedules.Shape;
import java.util.List;

/** All-to-alls whose counts differ from rank to rank, so that the choice cannot go by size. */
final class Alltoallv implements Repertoire {
  @Override
  public List<Algorithm> algorithms() {
    return List.of(Alltoall.WINDOWED, Alltoall.PAIRWISE, Alltoall.GRANTED);
  }

  @Override
  public Algorithm choose(Shape shape, Placement placement) {
    return Alltoall.forAnySize(placement);
  }
}
