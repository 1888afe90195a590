package io.roundhouse.internal.cli.tune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.roundhouse.internal.config.Profile.Sample;
import io.roundhouse.internal.config.Profile.Signature;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SignatureFitTest {
  private static final int RANKS = 6;

  @ParameterizedTest
  @CsvSource({"1.4, 0.008, 262144", "2.5, 0.02, 131072", "1.05, 0.004, 65536", "1.1, 0.03, 524288"})
  void recoversAKnownSignatureFromNoisyTimes(double gamma, double delta, long threshold) {
    for (int seed = 0; seed < 20; seed++) {
      Signature found = fit(noisy(new Signature(gamma, delta, threshold), seed));

      assertThat(found.gamma()).isCloseTo(gamma, withinPercentage(5));
      assertThat(found.delta()).isCloseTo(delta, withinPercentage(20));
      assertThat(found.thresholdBytes()).isEqualTo(threshold);
    }
  }

  @Test
  void doesNotTakeNoiseOrASpeedUpForDelta() {
    for (int seed = 0; seed < 20; seed++) {
      Signature found = fit(noisy(new Signature(1.3, 0, 0), seed));

      assertThat(found.gamma()).isCloseTo(1.3, withinPercentage(3));
      assertThat(found.delta()).isZero();
      assertThat(fit(noisy(new Signature(2, -0.002, 65536), seed)).delta()).isNotNegative();
    }
  }

  @Test
  void needsALargeMessage() {
    assertThat(SignatureFit.of(List.of(new Sample(8, 1)), RANKS, SignatureFitTest::bound))
        .isEmpty();
    assertThat(fit(List.of(new Sample(8, 1), new Sample(65536, 2 * bound(65536)))).gamma())
        .isCloseTo(2, withinPercentage(0.001));
  }

  private static Signature fit(List<Sample> samples) {
    return SignatureFit.of(samples, RANKS, SignatureFitTest::bound).orElseThrow();
  }

  /** The sizes that tune measures, each off by up to 3%. */
  private static List<Sample> noisy(Signature truth, int seed) {
    Random random = new Random(seed);
    return LongStream.iterate(64 << 10, it -> it <= 2 << 20, it -> 2 * it)
        .mapToObj(
            bytes -> {
              double step = bytes >= truth.thresholdBytes() ? (RANKS - 1) * truth.delta() : 0;
              return new Sample(
                  bytes, (truth.gamma() * bound(bytes) + step) * random.nextDouble(0.97, 1.03));
            })
        .toList();
  }

  private static double bound(long bytes) {
    return (RANKS - 1) * (50e-6 + bytes / 25e6);
  }
}
