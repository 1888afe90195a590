package io.roundhouse.internal.schedules.algorithms;

import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.schedules.Shape;
import java.util.List;

/** Always chooses its first algorithm, for operations in which no rank knows the others' counts. */
record Fixed(List<Algorithm> algorithms) implements Repertoire {
  @Override
  public Algorithm choose(Shape shape, Placement placement) {
    return algorithms.getFirst();
  }
}
