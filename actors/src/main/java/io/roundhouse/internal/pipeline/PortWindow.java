package io.roundhouse.internal.pipeline;

import io.roundhouse.internal.config.Settings;
import org.agrona.concurrent.NanoClock;

/**
 * How many bytes of all-to-alls may be on their way to or from a port: as many as a switch can
 * queue. On a fast or long link it is half of that, and what the port carries while an answer comes
 * back.
 */
public final class PortWindow {
  /** How late a rank may answer, if it was asleep or shares its core. */
  private static final long REACTION_NANOS = 1_000_000;

  private static final int WINDOWS_PER_SAMPLE = 8;

  private final int queued;
  private final int most;
  private final NanoClock clock;
  private int bytes;
  private long underWay;

  private long roundTripNanos;
  private long latestNanos;
  private long busyNanos;
  private long delivered;

  public PortWindow(Settings.Pipeline settings, NanoClock clock) {
    this(settings.portWindow(), settings.mostPortWindow(), clock);
  }

  PortWindow(int queued, int most, NanoClock clock) {
    this.queued = queued;
    this.most = most;
    this.clock = clock;
    bytes = queued;
  }

  /** For all of so many ports together. */
  public long bytes(int ports) {
    return (long) queued * (ports - 1) + bytes;
  }

  boolean hasRoom() {
    return underWay < bytes;
  }

  /** The round trip is that of the wire alone, since queues would feed their own growth. */
  public void onStarted(long length, long roundTripNanos) {
    this.roundTripNanos = roundTripNanos;
    if (underWay == 0) {
      latestNanos = clock.nanoTime();
    }
    underWay += length;
  }

  public void onEnded(long length) {
    long now = clock.nanoTime();

    underWay -= length;
    busyNanos += now - latestNanos;
    latestNanos = now;
    delivered += length;
    if (delivered >= (long) WINDOWS_PER_SAMPLE * bytes && busyNanos > 0) {
      double onWire = (double) delivered / busyNanos * (roundTripNanos + REACTION_NANOS);
      bytes = Math.clamp((long) onWire + queued / 2, queued, most);
      delivered = 0;
      busyNanos = 0;
    }
  }
}
