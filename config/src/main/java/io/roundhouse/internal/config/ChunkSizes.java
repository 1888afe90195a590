package io.roundhouse.internal.config;

/** The superpipeline's growing chunks: small at first, so that the wire starts early. */
public record ChunkSizes(int first, double growth, int largest) {
  private static final int CACHE_LINE = 64;

  public static ChunkSizes of(Settings.Pipeline settings) {
    return new ChunkSizes(settings.firstChunk(), settings.growth(), settings.largestChunk());
  }

  /**
   * Waiting for a first chunk costs in proportion to its size, and the gaps in proportion to the
   * number of chunks. So a longer message starts with a larger one, by the square root.
   */
  public int firstFor(long bytes) {
    return (int)
        Math.clamp(
            Math.floor(Math.sqrt((double) bytes * first) / CACHE_LINE) * CACHE_LINE,
            first,
            largest);
  }

  public int after(int size) {
    return (int) Math.min(largest, Math.ceil(size * growth / CACHE_LINE) * CACHE_LINE);
  }

  /** The length of a chunk of this nominal size: whole units, and no more than remains. */
  public static int cut(int size, int unitBytes, long remaining) {
    return (int) Math.min(remaining, Math.max(unitBytes, size - size % unitBytes));
  }
}
