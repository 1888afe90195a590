package io.roundhouse.internal.schedules.simulation;

import io.roundhouse.internal.schedules.Range;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What a team has pinned in one round, by each rank's place. */
final class Slots {
  /** A round that is not on the board has none. */
  static final Slots NONE = new Slots();

  private final Map<Integer, Contents> pinned = new HashMap<>();
  private final Map<Integer, BitSet> heardOf = new HashMap<>();

  /** {@code heard} is the ranks that the owner knows to have started. */
  void pin(int place, long at, List<Piece> contents, BitSet heard) {
    pinned.computeIfAbsent(place, _ -> new Contents()).write(at, contents);
    heardOf.put(place, (BitSet) heard.clone());
  }

  /** As many units as the target has. */
  List<Piece> read(int place, long at, Range target) {
    Contents slot = pinned.get(place);
    if (slot == null) {
      throw new InvalidScheduleException(
          "waits for ever for place " + place + " of the board, where nothing is pinned");
    }
    try {
      return slot.read(new Range(target.region(), at, target.count()));
    } catch (InvalidScheduleException e) {
      throw new InvalidScheduleException(
          "takes %d units at %d from place %d of the board, which are not all pinned"
              .formatted(target.count(), at, place));
    }
  }

  BitSet heardOf(int place) {
    return heardOf.getOrDefault(place, new BitSet());
  }
}
