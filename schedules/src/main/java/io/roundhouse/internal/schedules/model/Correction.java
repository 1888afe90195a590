package io.roundhouse.internal.schedules.model;

import io.roundhouse.internal.config.Profile;
import io.roundhouse.internal.schedules.Operation;
import java.util.List;
import java.util.Optional;

/**
 * How far one algorithm's measured times are from the contention-free ones.
 *
 * @param points at least one, by ascending size
 */
record Correction(
    Operation operation,
    String algorithm,
    List<Point> points,
    Optional<Profile.Signature> signature) {
  /** The measured time over the contention-free time, at one size. */
  record Point(long bytes, double ratio) {}

  long smallest() {
    return points.getFirst().bytes();
  }

  long largest() {
    return points.getLast().bytes();
  }

  boolean covers(long bytes) {
    return smallest() <= bytes && bytes <= largest();
  }

  /** Linear in the logarithm of the size between points, and constant beyond the ends. */
  double ratio(long bytes) {
    Point below = points.getFirst();
    if (bytes <= below.bytes()) {
      return below.ratio();
    }
    for (Point above : points) {
      if (bytes < above.bytes()) {
        double share =
            (log(bytes) - log(below.bytes())) / (log(above.bytes()) - log(below.bytes()));
        return below.ratio() + share * (above.ratio() - below.ratio());
      }
      below = above;
    }
    return below.ratio();
  }

  /** The signature, from the smallest size that it was fitted on. */
  Optional<Profile.Signature> signatureAt(long bytes) {
    return signature.filter(
        _ ->
            points.stream()
                .anyMatch(
                    point ->
                        Predictor.SIGNATURE_MIN_BYTES <= point.bytes() && point.bytes() <= bytes));
  }

  /** Strict, since ranks on unlike processors must reach the same choice. */
  private static double log(long bytes) {
    return StrictMath.log1p((double) bytes);
  }
}
