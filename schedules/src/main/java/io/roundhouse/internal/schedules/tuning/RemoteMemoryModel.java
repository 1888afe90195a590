package io.roundhouse.internal.schedules.tuning;

/**
 * The time of a reduction up a tree on remote memory, in which each parent has k children a step.
 * Times are in seconds.
 *
 * @param post what it costs to start a write
 * @param gap what it costs a parent to take a block, besides its bytes
 */
public record RemoteMemoryModel(
    double post, double latency, double gap, double bytesPerSecond, double combinedBytesPerSecond) {
  private static final int LARGEST_DEGREE = 16;

  /** Round numbers that lie between shared memory and a 100 Gbit/s adapter. */
  public static final RemoteMemoryModel TYPICAL =
      new RemoteMemoryModel(0.2e-6, 0.6e-6, 0.2e-6, 1e10, 1e10);

  private double reduceSeconds(int ranks, long bytes, int degree) {
    double message = gap + (double) bytes / bytesPerSecond;
    double combine = (double) bytes / combinedBytesPerSecond;
    int steps = 0;
    for (long reached = 1; reached < ranks; reached *= degree + 1) {
      steps++;
    }
    return steps * (post + latency + message + combine + (degree - 1) * Math.max(message, combine));
  }

  public int bestDegree(int ranks, long bytes) {
    int best = 1;
    for (int degree = 2; degree <= Math.min(LARGEST_DEGREE, ranks - 1); degree++) {
      if (reduceSeconds(ranks, bytes, degree) < reduceSeconds(ranks, bytes, best)) {
        best = degree;
      }
    }
    return best;
  }
}
