package io.roundhouse.internal.schedules;

import io.roundhouse.internal.config.Profile;
import java.time.Instant;
import java.util.List;

/** Made-up profiles, with one rank a host. */
final class Profiles {
  static final int RANKS = 6;

  private Profiles() {}

  static Profile of(double latency, double gap, double bytesPerSecond, Profile.Curve... curves) {
    return new Profile(
        new Profile.Origin(Instant.EPOCH, RANKS, RANKS),
        List.of(new Profile.Rail("verbs", "mlx5_0:1", "fabric", latency, gap, bytesPerSecond)),
        new Profile.Pipeline(1e10, gap, 0, 16 << 10, 1.5, 128 << 10, 8 << 10),
        List.of(curves));
  }

  static Placement apart(int ranks) {
    return Plans.placement(ranks, rank -> rank);
  }
}
