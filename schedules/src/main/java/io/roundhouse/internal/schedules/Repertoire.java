package io.roundhouse.internal.schedules;

import java.util.List;

/** The algorithms of one operation, and the choice among them. */
interface Repertoire {
  List<Algorithm> algorithms();

  /** The default for a shape. It supports the shape, and is the same on every rank. */
  Algorithm choose(Shape shape, Placement placement);

  static Repertoire of(Operation operation) {
    return switch (operation) {
      case BARRIER -> new Barrier();
      case BROADCAST -> new Broadcast();
      case ALLREDUCE -> new Allreduce();
    };
  }
}
