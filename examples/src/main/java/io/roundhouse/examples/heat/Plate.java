package io.roundhouse.examples.heat;

/** The whole plate at the start. It is a function, so no rank has to store more than its tile. */
record Plate(int width, int height, Warmth warmth) {
  static final int LONGEST_SIDE = 16384;
  static final double COLD = 20;
  static final double HOT = 100;

  /** From 0 (cold) to 1 (hot), at a point whose coordinates run from 0 to 1. */
  interface Warmth {
    double at(double x, double y);
  }

  /** A ring, a disc and a bar, placed unevenly so that a swapped tile changes the checksum. */
  static Plate withHotSpots(int size) {
    return new Plate(
        size,
        size,
        (x, y) -> {
          boolean ring = Math.abs(distance(x - 0.4, y - 0.42) - 0.24) < 0.045;
          boolean disc = distance(x - 0.78, y - 0.76) < 0.11;
          boolean bar = Math.abs(x - 0.35) < 0.25 && Math.abs(y - 0.86) < 0.025;
          return ring || disc || bar ? 1 : 0;
        });
  }

  Plate scaledTo(int longerSide) {
    double scale = (double) longerSide / Math.max(width, height);
    return new Plate(
        (int) Math.max(1, Math.round(width * scale)),
        (int) Math.max(1, Math.round(height * scale)),
        warmth);
  }

  double temperature(long x, long y) {
    return COLD + (HOT - COLD) * warmth.at((x + 0.5) / width, (y + 0.5) / height);
  }

  private static double distance(double dx, double dy) {
    return Math.sqrt(dx * dx + dy * dy);
  }
}
