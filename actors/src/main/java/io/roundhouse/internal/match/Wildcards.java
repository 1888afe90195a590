package io.roundhouse.internal.match;

/** Which parts of a key are wildcards, as two bits. Pattern 0 has none. */
final class Wildcards {
  static final int COUNT = 4;
  private static final int ANY_SOURCE = 1;
  private static final int ANY_TAG = 2;

  private Wildcards() {}

  static int of(int source, long tag) {
    return (source == Entry.ANY ? ANY_SOURCE : 0) | (tag == Entry.ANY ? ANY_TAG : 0);
  }

  static int source(int pattern, int source) {
    return (pattern & ANY_SOURCE) == 0 ? source : Entry.ANY;
  }

  static long tag(int pattern, long tag) {
    return (pattern & ANY_TAG) == 0 ? tag : Entry.ANY;
  }
}
