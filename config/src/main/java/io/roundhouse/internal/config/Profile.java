package io.roundhouse.internal.config;

import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** What {@code roundhouse tune} has measured of a network. Times are in seconds. */
public record Profile(Origin origin, List<Rail> rails, Pipeline pipeline, List<Curve> curves) {
  /** What it was measured on. */
  public record Origin(Instant time, int ranks, int hosts) {}

  /**
   * One rail by itself, between two ranks.
   *
   * @param latency the time of an empty message
   * @param gap what each further small message of a stream adds
   */
  public record Rail(
      String transport,
      String name,
      String network,
      double latency,
      double gap,
      double bytesPerSecond) {}

  /** The superpipeline's parameters, and the sizes that its model derives from them. */
  public record Pipeline(
      double copyBytesPerSecond,
      double chunkGap,
      double handshake,
      int firstChunk,
      double growth,
      int largestChunk,
      int eagerLimit) {}

  /**
   * One algorithm's times among {@link Origin#ranks} ranks.
   *
   * @param operation its key in the settings
   * @param samples by ascending size
   * @param signature for an all-to-all
   */
  public record Curve(
      String operation, String algorithm, List<Sample> samples, Optional<Signature> signature) {}

  /** For an all-to-all, the bytes are those of one pair. */
  public record Sample(long bytes, double seconds) {}

  /** Contention multiplies the time by gamma, and from a size on adds delta for each peer. */
  public record Signature(double gamma, double delta, long thresholdBytes) {}
}
