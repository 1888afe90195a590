package io.roundhouse.internal.route;

/** The chunks in flight on a route, and the rate at which it has lately delivered while busy. */
public final class RateMeter {
  private static final double KEPT_PER_CHUNK = 0.95;

  /** Until it has delivered, a route counts as fast, so that it is tried. */
  private static final double UNTRIED_BYTES_PER_NANO = 100;

  private int chunks;
  private long bytes;
  private long busySinceNanos;
  private double recentBytes;
  private double recentNanos;

  int chunksInFlight() {
    return chunks;
  }

  long bytesInFlight() {
    return bytes;
  }

  double bytesPerNano() {
    return recentNanos == 0 ? UNTRIED_BYTES_PER_NANO : recentBytes / recentNanos;
  }

  /** What it has lately delivered in this time; 0 if it is untried. */
  long bytesIn(long nanos) {
    return recentNanos == 0 ? 0 : (long) (nanos * bytesPerNano());
  }

  /** How long until a further chunk would have arrived. */
  double nanosToDeliver(int length) {
    return (bytes + length) / bytesPerNano();
  }

  public void onAsked(int length, long now) {
    if (chunks++ == 0) {
      busySinceNanos = now;
    }
    bytes += length;
  }

  public void onDelivered(int length, long now) {
    recentBytes = KEPT_PER_CHUNK * recentBytes + length;
    recentNanos = KEPT_PER_CHUNK * recentNanos + Math.max(1, now - busySinceNanos);
    busySinceNanos = now;
    onEnded(length);
  }

  public void onEnded(int length) {
    chunks--;
    bytes -= length;
  }

  /**
   * A route that is passed over looks a little faster each time, so a bad spell is not for ever.
   */
  void onPassedOver() {
    if (chunks == 0) {
      recentNanos *= 0.998;
    }
  }

  void forget() {
    recentBytes = 0;
    recentNanos = 0;
  }
}
