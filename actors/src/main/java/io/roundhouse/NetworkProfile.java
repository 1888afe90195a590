package io.roundhouse;

import io.roundhouse.internal.config.Profile;
import io.roundhouse.internal.config.ProfileFile;
import io.roundhouse.internal.config.SettingsException;
import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.schedules.Shape;
import io.roundhouse.internal.schedules.algorithms.Algorithm;
import io.roundhouse.internal.schedules.model.Chooser;
import io.roundhouse.internal.schedules.model.EqualBlocks;
import io.roundhouse.internal.schedules.model.Predictor;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * A network as {@code roundhouse tune} measured it, which predicts the times of collectives. It
 * needs no running job, and is thread-safe.
 */
public final class NetworkProfile {
  private static final long MOST_BYTES = 1L << 30;

  /** The rounds of a reduce-scatter grow with all its blocks together. */
  private static final long MOST_SCATTERED_BYTES = 64L << 30;

  private final Predictor predictor;
  private final Chooser chooser;

  private NetworkProfile(Profile profile) {
    predictor = new Predictor(profile);
    chooser = new Chooser(profile);
  }

  /**
   * Reads a profile.
   *
   * @throws ConfigurationException if the file is missing, damaged or of a newer format
   */
  public static NetworkProfile load(Path file) {
    try {
      return new NetworkProfile(ProfileFile.read(file));
    } catch (SettingsException e) {
      throw new ConfigurationException(String.valueOf(e.getMessage()), e);
    }
  }

  /**
   * Predicts a collective's time with each algorithm that can run it, and marks the one that a job
   * would choose. It assumes as many ranks on each host as when the profile was measured.
   *
   * @param operation its name in the settings, such as "alltoall"
   * @param ranks from 1 to 16,384
   * @param bytes of the data, or of one block where each rank has a block; up to 1 GiB, and in a
   *     reduce-scatter up to 64 GiB in all
   * @throws IllegalArgumentException if the operation is unknown or a number is past its limit
   */
  public List<Prediction> predict(String operation, int ranks, long bytes) {
    Operation known = named(operation);
    checkLimits(known, ranks, bytes);
    Shape shape = EqualBlocks.shape(known, ranks, bytes);
    Placement placement = predictor.placement(ranks);
    String chosen = chooser.choose(shape, placement).name();
    return Chooser.candidates(shape, placement).stream()
        .map(Algorithm::name)
        .map(
            name ->
                new Prediction(
                    name,
                    predictor.seconds(shape, placement, name),
                    predictor.contentionFreeSeconds(shape, placement, name),
                    name.equals(chosen),
                    predictor.extrapolations(shape, placement, name)))
        .toList();
  }

  private static void checkLimits(Operation operation, int ranks, long bytes) {
    if (ranks < 1 || ranks > Predictor.MOST_RANKS) {
      throw new IllegalArgumentException(
          "The number of ranks must be from 1 to " + Predictor.MOST_RANKS + ", not " + ranks);
    }
    if (bytes < 0 || bytes > MOST_BYTES) {
      throw new IllegalArgumentException(
          "A size must be from 0 to " + MOST_BYTES + " bytes, not " + bytes);
    }
    boolean scatters =
        operation == Operation.REDUCE_SCATTER || operation == Operation.REDUCE_SCATTER_BLOCK;
    if (scatters && ranks * bytes > MOST_SCATTERED_BYTES) {
      throw new IllegalArgumentException(
          "A reduce-scatter is predicted up to 64 GiB in all, not for %s blocks of %s bytes"
              .formatted(ranks, bytes));
    }
  }

  private static Operation named(String key) {
    List<String> keys = Arrays.stream(Operation.values()).map(Operation::key).toList();
    if (!keys.contains(key)) {
      throw new IllegalArgumentException(
          "Unknown operation \"%s\"; use one of %s".formatted(key, String.join(", ", keys)));
    }
    return Operation.values()[keys.indexOf(key)];
  }
}
