package io.roundhouse.internal.cli.tune;

import io.roundhouse.internal.config.Profile.Sample;
import io.roundhouse.internal.config.Profile.Signature;
import io.roundhouse.internal.schedules.model.Predictor;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.LongToDoubleFunction;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;
import org.apache.commons.math3.linear.SingularValueDecomposition;

/** Fits T = γ·bound + (n−1)·δ·[m ≥ M] to an all-to-all's times, by least relative squares. */
final class SignatureFit {
  /** δ and M are two more parameters, which fit a few samples' noise all too well. */
  private static final int SAMPLES_FOR_DELTA = 5;

  private static final double CLEARLY_BETTER = 2;
  private static final double NEGLIGIBLE_ERROR = 0.02;

  private record Fit(RealVector factors, double error) {}

  private SignatureFit() {}

  /** Nothing, if no sample is large enough. The bound is the contention-free time of a size. */
  static Optional<Signature> of(List<Sample> all, int ranks, LongToDoubleFunction bound) {
    List<Sample> samples =
        all.stream().filter(it -> it.bytes() >= Predictor.SIGNATURE_MIN_BYTES).toList();
    if (samples.isEmpty()) {
      return Optional.empty();
    }
    Fit plain = fit(samples, bound);
    Signature best = new Signature(plain.factors.getEntry(0), 0, 0);
    if (samples.size() < SAMPLES_FOR_DELTA || plain.error < NEGLIGIBLE_ERROR) {
      return Optional.of(best);
    }
    double toBeat = plain.error / CLEARLY_BETTER;
    // A step at the last size would rest on that one sample.
    for (Sample threshold : samples.subList(0, samples.size() - 1)) {
      Fit stepped = fit(samples, bound, bytes -> bytes >= threshold.bytes() ? ranks - 1 : 0);
      if (stepped.factors.getEntry(0) > 0
          && stepped.factors.getEntry(1) > 0
          && stepped.error < toBeat) {
        best =
            new Signature(
                stepped.factors.getEntry(0), stepped.factors.getEntry(1), threshold.bytes());
        toBeat = stepped.error;
      }
    }
    return Optional.of(best);
  }

  /** Each row is divided by its time, so the target is 1. The error is the root mean square. */
  private static Fit fit(List<Sample> samples, LongToDoubleFunction... terms) {
    RealMatrix rows =
        MatrixUtils.createRealMatrix(
            samples.stream()
                .map(
                    it ->
                        Arrays.stream(terms)
                            .mapToDouble(term -> term.applyAsDouble(it.bytes()) / it.seconds())
                            .toArray())
                .toArray(double[][]::new));
    RealVector ones = MatrixUtils.createRealVector(new double[samples.size()]).mapAdd(1);
    RealVector factors = new SingularValueDecomposition(rows).getSolver().solve(ones);
    return new Fit(factors, rows.operate(factors).getDistance(ones) / Math.sqrt(samples.size()));
  }
}
