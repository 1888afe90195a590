package io.roundhouse.internal.schedules;

import java.util.List;

/** One rank's part in a collective. It holds no buffers, so it can be cached and run again. */
public record Schedule(List<Round> rounds, long scratchUnits) {
  public Schedule {
    rounds = List.copyOf(rounds);
  }
}
