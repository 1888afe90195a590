package io.roundhouse.internal.schedules.algorithms;

import io.roundhouse.internal.schedules.Range;
import io.roundhouse.internal.schedules.Region;
import io.roundhouse.internal.schedules.Shape;
import java.util.List;
import java.util.stream.IntStream;

/** Consecutive units of a collective's data, in whichever region they lie. */
record Stretch(long offset, long count) {
  static Stretch all(Shape shape) {
    return new Stretch(0, shape.count());
  }

  Range in(Region region) {
    return new Range(region, offset, count);
  }

  /** This span counted from the start of a range. */
  Range of(Range whole) {
    return new Range(whole.region(), whole.offset() + offset, count);
  }

  /** The units that a piece names, counted from this one's start, as far as this one reaches. */
  Stretch clip(Stretch piece) {
    long skipped = Math.min(piece.offset, count);
    return new Stretch(offset + skipped, Math.min(piece.count, count - skipped));
  }

  List<Stretch> split(int parts) {
    return IntStream.range(0, parts).mapToObj(index -> part(index, parts)).toList();
  }

  /** One of {@code parts} parts whose lengths differ by at most a unit. */
  Stretch part(int index, int parts) {
    return parts(index, index + 1, parts);
  }

  /** The parts from {@code first} up to, but without, {@code end}. */
  Stretch parts(int first, int end, int parts) {
    long start = boundary(first, parts);
    return new Stretch(offset + start, boundary(end, parts) - start);
  }

  private long boundary(int index, int parts) {
    return count / parts * index + Math.min(index, count % parts);
  }
}
