package io.roundhouse.internal.schedules;

/** A 64-bit hash that is the same on every rank. */
public final class Digest {
  private Digest() {}

  public static long of(long... values) {
    long hash = values.length;
    for (long value : values) {
      // One step of SplitMix64 for each value.
      hash += value + 0x9e3779b97f4a7c15L;
      hash = (hash ^ (hash >>> 30)) * 0xbf58476d1ce4e5b9L;
      hash = (hash ^ (hash >>> 27)) * 0x94d049bb133111ebL;
      hash ^= hash >>> 31;
    }
    return hash;
  }
}
