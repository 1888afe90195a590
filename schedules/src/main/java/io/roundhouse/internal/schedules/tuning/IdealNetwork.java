package io.roundhouse.internal.schedules.tuning;

import io.roundhouse.internal.config.Profile;
import java.util.List;

/**
 * A profile's rails as one link in and one out of each rank, with no contention. Times are in
 * seconds.
 *
 * @param latency the time of an empty message
 * @param gap what each further message of a round adds
 * @param handshake what a rendezvous adds to a message above the eager limit
 */
public record IdealNetwork(
    double latency, double gap, double bytesPerSecond, double handshake, long eagerLimit) {
  private static final int LARGEST_RADIX = 16;
  private static final int SMALLEST_WINDOW = 4;
  private static final int LARGEST_WINDOW = 256;

  /** A window's messages take this many times the latency that ends their round. */
  private static final int WINDOW_LATENCIES = 8;

  private static final long LEAST_ROUND_COST_BYTES = 1 << 10;
  private static final long MOST_ROUND_COST_BYTES = 16 << 20;

  /** Small messages take the quickest rail, and large ones all rails at once. */
  public static IdealNetwork of(Profile profile) {
    List<Profile.Rail> rails = profile.rails();
    return new IdealNetwork(
        rails.stream().mapToDouble(Profile.Rail::latency).min().orElseThrow(),
        rails.stream().mapToDouble(Profile.Rail::gap).min().orElseThrow(),
        rails.stream().mapToDouble(Profile.Rail::bytesPerSecond).reduce(0, Double::sum),
        profile.pipeline().handshake(),
        profile.pipeline().eagerLimit());
  }

  /** Until the last of so many messages on one link has arrived. */
  public double seconds(long messages, double bytes, long longestBytes) {
    if (messages == 0) {
      return 0;
    }
    double rendezvous = longestBytes > eagerLimit ? handshake : 0;
    return rendezvous + latency + (double) (messages - 1) * gap + bytes / bytesPerSecond;
  }

  /** How many peers a round should have, in an algorithm that talks to all. */
  public int window() {
    return Math.clamp(
        Math.round(WINDOW_LATENCIES * latency / gap), SMALLEST_WINDOW, LARGEST_WINDOW);
  }

  /** The bytes that the wire could carry during a round's rendezvous and latency. */
  public long roundCostBytes() {
    return Math.clamp(
        Math.round((latency + handshake) * bytesPerSecond),
        LEAST_ROUND_COST_BYTES,
        MOST_ROUND_COST_BYTES);
  }

  /** The radix of the k-nomial tree that spreads data soonest. */
  public int radix(int ranks, long bytes) {
    int best = 2;
    for (int radix = 3; radix <= Math.min(LARGEST_RADIX, ranks); radix++) {
      if (treeSeconds(ranks, bytes, radix) < treeSeconds(ranks, bytes, best)) {
        best = radix;
      }
    }
    return best;
  }

  private double treeSeconds(int ranks, long bytes, int radix) {
    double seconds = 0;
    for (long reached = 1; reached < ranks; reached *= radix) {
      long children = Math.min(radix, Math.ceilDiv(ranks, reached)) - 1;
      seconds += seconds(children, (double) children * (double) bytes, bytes);
    }
    return seconds;
  }
}
