package io.roundhouse.internal.schedules.simulation;

/**
 * A network in which each rank has one link out and one in. A message holds both links for the gap
 * and its bytes, and arrives one latency later. Copies and reductions take no time.
 */
public record NetworkModel(double latencySeconds, double gapSeconds, double bytesPerSecond) {
  public NetworkModel {
    if (!(latencySeconds >= 0 && gapSeconds >= 0 && bytesPerSecond > 0)) {
      throw new IllegalArgumentException(
          "Latency and gap must be at least 0 and bandwidth above 0, not %s, %s and %s"
              .formatted(latencySeconds, gapSeconds, bytesPerSecond));
    }
  }

  double linkSeconds(long bytes) {
    return gapSeconds + (double) bytes / bytesPerSecond;
  }
}
