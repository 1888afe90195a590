package io.roundhouse.examples.nas;

/** The indices from {@code from} up to, but not including, {@code to}. */
record Range(int from, int to) {
  static Range upTo(int end) {
    return new Range(0, end);
  }

  /** One of {@code parts} consecutive pieces, as equal as can be. It may be empty. */
  Range part(int index, int parts) {
    return new Range(from + index * size() / parts, from + (index + 1) * size() / parts);
  }

  int size() {
    return to - from;
  }

  boolean contains(int index) {
    return from <= index && index < to;
  }
}
