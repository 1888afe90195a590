package io.roundhouse.internal.schedules.model;

import io.roundhouse.internal.config.Profile;
import io.roundhouse.internal.config.SettingsException;
import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.schedules.Shape;
import io.roundhouse.internal.schedules.algorithms.Algorithm;
import io.roundhouse.internal.schedules.algorithms.Repertoire;
import io.roundhouse.internal.schedules.tuning.IdealNetwork;
import io.roundhouse.internal.schedules.tuning.Tuning;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Predicts the times of collectives from a profile. It is immutable, and gives the same bits on
 * every JVM. A call with unequal blocks counts as one whose blocks all have their mean length.
 */
public final class Predictor {
  /** Signatures are fitted on the sizes from here up. */
  public static final long SIGNATURE_MIN_BYTES = 64 << 10;

  /** Schedules of more ranks take too long to trace. */
  public static final int MOST_RANKS = 16_384;

  private final Profile profile;
  private final ContentionFree contentionFree;
  private final List<Correction> corrections = new ArrayList<>();

  /** Curves of operations and algorithms that do not exist are ignored. */
  public Predictor(Profile profile) {
    if (profile.origin().ranks() > MOST_RANKS) {
      throw new SettingsException(
          "The profile was measured with %s ranks, but the limit is %s"
              .formatted(profile.origin().ranks(), MOST_RANKS));
    }
    this.profile = profile;
    contentionFree = new ContentionFree(IdealNetwork.of(profile), Tuning.of(profile));
    for (Operation operation : Operation.values()) {
      for (Algorithm algorithm : Repertoire.of(operation).algorithms()) {
        profile.curves().stream()
            .filter(curve -> curve.operation().equals(operation.key()))
            .filter(curve -> curve.algorithm().equals(algorithm.name()))
            .map(curve -> compare(operation, algorithm, curve))
            .filter(correction -> !correction.points().isEmpty())
            .forEach(corrections::add);
      }
    }
  }

  /** So many ranks, with as many on a host as when the profile was measured. */
  public Placement placement(int ranks) {
    Profile.Origin origin = profile.origin();
    int each = origin.hosts() == 1 ? ranks : Math.ceilDiv(origin.ranks(), origin.hosts());
    return Placement.of(IntStream.range(0, ranks).map(rank -> rank / each).toArray())
        .withRemoteMemory(
            profile.rails().stream().noneMatch(rail -> rail.transport().equals("tcp")));
  }

  /** The time if no message is in another's way. For an all-to-all, the signature's bound. */
  public double contentionFreeSeconds(Shape shape, Placement placement, String algorithm) {
    Shape like = EqualBlocks.like(shape);
    return contentionFree.seconds(like, placement, named(like.operation(), algorithm));
  }

  /** The predicted time. */
  public double seconds(Shape shape, Placement placement, String algorithm) {
    Shape like = EqualBlocks.like(shape);
    long bytes = like.bytes();
    double bound = contentionFreeSeconds(like, placement, algorithm);
    Optional<Correction> own = correction(like.operation(), algorithm);
    if (own.isEmpty()) {
      return bound * medianRatio(like.operation(), bytes);
    }
    return own.get()
        .signatureAt(bytes)
        .map(
            signature ->
                signature.gamma() * bound
                    + (bytes >= signature.thresholdBytes()
                        ? (placement.size() - 1) * signature.delta()
                        : 0))
        .orElseGet(() -> bound * own.get().ratio(bytes));
  }

  /** Each way in which a prediction goes beyond what was measured. */
  public List<String> extrapolations(Shape shape, Placement placement, String algorithm) {
    Shape like = EqualBlocks.like(shape);
    var reasons = new ArrayList<String>();
    if (placement.size() != profile.origin().ranks()) {
      reasons.add(
          "the profile was measured with "
              + profile.origin().ranks()
              + " ranks, not "
              + placement.size());
    }
    Optional<Correction> own = correction(like.operation(), algorithm);
    String name = like.operation().key() + "/" + algorithm;
    if (own.isEmpty()) {
      reasons.add(name + " was not measured");
    } else if (!own.get().covers(like.bytes())) {
      reasons.add(
          name
              + " was measured from "
              + own.get().smallest()
              + " to "
              + own.get().largest()
              + " bytes");
    }
    return reasons;
  }

  /** The time by which to choose: a curve that covers the size knows more than a signature does. */
  double secondsForChoice(Shape like, Placement placement, String algorithm) {
    return correction(like.operation(), algorithm)
        .filter(own -> own.covers(like.bytes()))
        .map(own -> contentionFreeSeconds(like, placement, algorithm) * own.ratio(like.bytes()))
        .orElseGet(() -> seconds(like, placement, algorithm));
  }

  boolean hasMeasured(Operation operation) {
    return corrections.stream().anyMatch(correction -> correction.operation() == operation);
  }

  private Correction compare(Operation operation, Algorithm algorithm, Profile.Curve curve) {
    Placement placement = placement(profile.origin().ranks());
    var points = new ArrayList<Correction.Point>();
    for (Profile.Sample sample : curve.samples()) {
      Shape shape = EqualBlocks.shape(operation, placement.size(), sample.bytes());
      // Where an algorithm gives way, the time is that of another.
      if (algorithm.supports(shape, placement.size())) {
        double bound = contentionFreeSeconds(shape, placement, algorithm.name());
        if (bound > 0) {
          points.add(new Correction.Point(sample.bytes(), sample.seconds() / bound));
        }
      }
    }
    return new Correction(operation, algorithm.name(), points, curve.signature());
  }

  private Optional<Correction> correction(Operation operation, String algorithm) {
    return corrections.stream()
        .filter(each -> each.operation() == operation && each.algorithm().equals(algorithm))
        .findFirst();
  }

  /** Of the curves that come nearest to the size: the operation's own, if it has any. */
  private double medianRatio(Operation operation, long bytes) {
    boolean measured = hasMeasured(operation);
    List<Correction> peers =
        corrections.stream().filter(each -> !measured || each.operation() == operation).toList();
    long nearest = peers.stream().mapToLong(each -> distance(each, bytes)).min().orElse(0);
    double[] ratios =
        peers.stream()
            .filter(each -> distance(each, bytes) == nearest)
            .mapToDouble(each -> each.ratio(bytes))
            .sorted()
            .toArray();
    return ratios.length == 0
        ? 1
        : (ratios[(ratios.length - 1) / 2] + ratios[ratios.length / 2]) / 2;
  }

  private static long distance(Correction correction, long bytes) {
    return Math.max(0, Math.max(correction.smallest() - bytes, bytes - correction.largest()));
  }

  private static Algorithm named(Operation operation, String name) {
    return Repertoire.of(operation).algorithms().stream()
        .filter(algorithm -> algorithm.name().equals(name))
        .findFirst()
        .orElseThrow(
            () -> new IllegalArgumentException(operation.key() + " has no algorithm " + name));
  }
}
