package io.roundhouse.internal.schedules;

/** Consecutive units of a collective's data, in whichever region they lie. */
record Span(long offset, long count) {
  static Span all(Shape shape) {
    return new Span(0, shape.count());
  }

  Range in(Region region) {
    return new Range(region, offset, count);
  }

  /** One of {@code parts} parts whose lengths differ by at most a unit. */
  Span part(int index, int parts) {
    return parts(index, index + 1, parts);
  }

  /** The parts from {@code first} up to, but without, {@code end}. */
  Span parts(int first, int end, int parts) {
    long start = boundary(first, parts);
    return new Span(offset + start, boundary(end, parts) - start);
  }

  private long boundary(int index, int parts) {
    return count / parts * index + Math.min(index, count % parts);
  }
}
