package io.roundhouse;

import java.util.List;

/**
 * What one algorithm would take for a collective, as a {@link NetworkProfile} predicts it.
 *
 * @param algorithm its name in the settings
 * @param seconds the predicted time
 * @param contentionFreeSeconds the time that the rails alone would allow
 * @param chosen whether a job with the profile would use it, if no algorithm is forced
 * @param extrapolations each way in which this goes beyond what was measured, for people to read
 */
public record Prediction(
    String algorithm,
    double seconds,
    double contentionFreeSeconds,
    boolean chosen,
    List<String> extrapolations) {
  /** Copies the list. */
  public Prediction {
    extrapolations = List.copyOf(extrapolations);
  }
}
