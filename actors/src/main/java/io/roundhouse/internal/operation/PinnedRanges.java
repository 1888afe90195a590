package io.roundhouse.internal.operation;

import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Region;
import io.roundhouse.internal.schedules.Round;
import io.roundhouse.internal.schedules.Step;
import org.jspecify.annotations.Nullable;

/**
 * Follows a schedule's rounds on a board, to tell which may lend what they pin, and for how long.
 */
final class PinnedRanges {
  /** For each region, one range that covers all that may have been lent. */
  private final @Nullable Range[] covers = new Range[Region.values().length];

  boolean mayBeWrittenBy(Round round) {
    for (Range cover : covers) {
      if (cover != null && writes(round, cover)) {
        return true;
      }
    }
    return false;
  }

  /** Returns false, and adds nothing, if the round overwrites what it pins. */
  boolean addIfUnwritten(Round round) {
    for (Step.Pin pin : round.pins()) {
      if (writes(round, pin.source())) {
        return false;
      }
    }
    for (Step.Pin pin : round.pins()) {
      add(pin.source());
    }
    return true;
  }

  private void add(Range range) {
    Range cover = covers[range.region().ordinal()];
    if (range.count() > 0) {
      long start = cover == null ? range.offset() : Math.min(cover.offset(), range.offset());
      long end = cover == null ? range.end() : Math.max(cover.end(), range.end());
      covers[range.region().ordinal()] = new Range(range.region(), start, end - start);
    }
  }

  private static boolean writes(Round round, Range range) {
    for (Step.Local step : round.local()) {
      if (step.target().overlaps(range)) {
        return true;
      }
    }
    return false;
  }
}
