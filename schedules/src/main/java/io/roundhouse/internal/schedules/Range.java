package io.roundhouse.internal.schedules;

/** Part of a region, in units: elements, or the groups of elements that a reduction combines. */
public record Range(Region region, long offset, long count) {
  public long end() {
    return offset + count;
  }

  public boolean overlaps(Range other) {
    return region == other.region && Math.max(offset, other.offset) < Math.min(end(), other.end());
  }
}
