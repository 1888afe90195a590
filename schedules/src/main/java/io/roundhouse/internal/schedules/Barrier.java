package io.roundhouse.internal.schedules;

import java.util.List;

/** No rank finishes before every rank has started. */
final class Barrier implements Repertoire {
  private static final Range NOTHING = new Range(Region.OUTPUT, 0, 0);

  private static final Algorithm DISSEMINATION =
      new Algorithm("dissemination", Barrier::dissemination);

  @Override
  public List<Algorithm> algorithms() {
    return List.of(DISSEMINATION);
  }

  @Override
  public Algorithm choose(Shape shape, Placement placement) {
    return DISSEMINATION;
  }

  /** Each round doubles the number of ranks that a rank has heard from, directly or not. */
  private static void dissemination(Draft draft, Shape shape, int rank, int size) {
    for (long distance = 1; distance < size; distance *= 2) {
      draft.send(Math.floorMod(rank + distance, size), NOTHING);
      draft.receive(Math.floorMod(rank - distance, size), NOTHING).endRound();
    }
  }
}
