package io.roundhouse.internal.schedules.model;

import io.roundhouse.internal.config.Profile;
import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.schedules.Shape;
import io.roundhouse.internal.schedules.algorithms.Algorithm;
import io.roundhouse.internal.schedules.algorithms.Repertoire;
import java.util.List;

/** Chooses algorithms by their predicted times, from what all ranks of a call share. */
public final class Chooser {
  /** A smaller gain over the built-in choice may be the noise of the measurements. */
  private static final double LEAST_GAIN = 0.03;

  private final Predictor predictor;
  private final Spread measured;

  public Chooser(Profile profile) {
    predictor = new Predictor(profile);
    measured = Spread.of(profile.origin());
  }

  /** The algorithms that can run a call, and have what they are meant for. */
  public static List<Algorithm> candidates(Shape shape, Placement placement) {
    return Repertoire.of(shape.operation()).algorithms().stream()
        .filter(algorithm -> algorithm.supports(shape, placement.size()))
        .filter(
            algorithm ->
                switch (algorithm.name()) {
                  case "two-level" -> Spread.of(placement).hasTwoLevels();
                  case "remote-memory" -> placement.remoteMemory();
                  default -> true;
                })
        .toList();
  }

  /** Whether these ranks talk over the rails that were measured: within a host, or between. */
  public boolean knowsRails(Placement placement) {
    return (Spread.of(placement) == Spread.ONE_HOST) == (measured == Spread.ONE_HOST);
  }

  public Algorithm choose(Shape shape, Placement placement) {
    Algorithm builtIn = Repertoire.of(shape.operation()).choose(shape, placement);
    if (!isModelled(shape) || !describes(shape, placement)) {
      return builtIn;
    }
    Shape like = EqualBlocks.like(shape);
    Algorithm best = builtIn;
    double toBeat = predictor.secondsForChoice(like, placement, builtIn.name()) * (1 - LEAST_GAIN);
    for (Algorithm rival : candidates(like, placement)) {
      if (!rival.equals(builtIn)) {
        double seconds = predictor.secondsForChoice(like, placement, rival.name());
        if (seconds < toBeat) {
          best = rival;
          toBeat = seconds;
        }
      }
    }
    return best;
  }

  /** Only curves know what it costs that ranks share a host's links. */
  private boolean describes(Shape shape, Placement placement) {
    return Spread.of(placement) == measured
        && (!measured.hasTwoLevels() || predictor.hasMeasured(shape.operation()));
  }

  /** Whether blocks are equal and known to all ranks, and travel as they did when measured. */
  private static boolean isModelled(Shape shape) {
    return switch (shape.operation()) {
      case ALLTOALL -> !shape.inPlace();
      case NEIGHBOUR_ALLGATHER, NEIGHBOUR_ALLTOALL -> false;
      default -> EqualBlocks.plainForm(shape.operation()) == shape.operation();
    };
  }
}
