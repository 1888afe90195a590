import module java.base;

/** A range of sizes. Each is cut into strata, and a sweep draws one size from each stratum. */
enum Band {
  SMALL("up to 256 B", 8, 64, 256),
  MIDDLE("in between", 256, 4 << 10, 64 << 10, 1 << 20),
  LARGE("from 1 MiB up", 1 << 20, 3 << 20, 8 << 20);

  final String title;
  private final int[] edges;

  Band(String title, int... edges) {
    this.title = title;
    this.edges = edges;
  }

  static Band of(int bytes) {
    return bytes <= SMALL.edges[SMALL.edges.length - 1]
        ? SMALL
        : bytes < LARGE.edges[0] ? MIDDLE : LARGE;
  }

  /**
   * Draws odd numbers of doubles, evenly on a logarithmic scale. Bands do not affect each other.
   */
  List<Integer> draw(long seed) {
    SplittableRandom random = new SplittableRandom(seed * values().length + ordinal());
    List<Integer> sizes = new ArrayList<>();
    for (int i = 1; i < edges.length; i++) {
      double bytes = edges[i - 1] * Math.pow((double) edges[i] / edges[i - 1], random.nextDouble());
      sizes.add(((int) bytes / Double.BYTES | 1) * Double.BYTES);
    }
    return sizes;
  }
}
