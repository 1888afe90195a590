package io.roundhouse.internal.config;

import static com.typesafe.config.ConfigUtil.quoteString;
import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** Lays a profile out for people to read. {@link ProfileReader} reads it back. */
final class ProfileText {
  private static final MathContext DIGITS = new MathContext(6);

  private ProfileText() {}

  static String of(Profile profile) {
    Profile.Pipeline pipeline = profile.pipeline();
    return String.format(
        Locale.ROOT,
        """
        # A network, as roundhouse tune measured it. Use it with -Droundhouse.profile=FILE.
        # Keys end in their units: us is microseconds, and mb-per-s is 1,000,000 bytes a second.
        roundhouse.profile {
          format = %d

          measured { time = "%s", ranks = %d, hosts = %d }

          # Each rail by itself, between two ranks. The latency is the time of an empty message, and
          # the gap is what each further small message of a stream adds.
          rails = [
        %s  ]

          pipeline {
            copy-mb-per-s = %s
            chunk-gap-us = %s
            handshake-us = %s

            # Derived from those. They stand in for the settings of these names that are auto.
            first-chunk-bytes = %d
            growth = %s
            largest-chunk-bytes = %d
            eager-limit-bytes = %d
          }

          # Each algorithm's time among all ranks. An all-to-all's bytes are those of one pair. Its
          # signature says that contention multiplies the contention-free time by gamma, and from the
          # threshold on adds delta for each peer.
          curves = [
        %s  ]
        }
        """,
        ProfileFile.FORMAT,
        profile.origin().time(),
        profile.origin().ranks(),
        profile.origin().hosts(),
        profile.rails().stream().map(ProfileText::rail).collect(joining()),
        megabytes(pipeline.copyBytesPerSecond()),
        micros(pipeline.chunkGap()),
        micros(pipeline.handshake()),
        pipeline.firstChunk(),
        decimal(pipeline.growth(), 0),
        pipeline.largestChunk(),
        pipeline.eagerLimit(),
        profile.curves().stream().map(ProfileText::curve).collect(joining()));
  }

  private static String rail(Profile.Rail rail) {
    return """
        {
          transport = %s, name = %s, network = %s
          latency-us = %s, gap-us = %s, mb-per-s = %s
        }
    """
        .formatted(
            quoteString(rail.transport()),
            quoteString(rail.name()),
            quoteString(rail.network()),
            micros(rail.latency()),
            micros(rail.gap()),
            megabytes(rail.bytesPerSecond()));
  }

  private static String curve(Profile.Curve curve) {
    return """
        {
          operation = %s, algorithm = %s
    %s      samples = [
    %s      ]
        }
    """
        .formatted(
            quoteString(curve.operation()),
            quoteString(curve.algorithm()),
            curve.signature().map(ProfileText::signature).orElse(""),
            curve.samples().stream().map(ProfileText::sample).collect(joining()));
  }

  private static String signature(Profile.Signature signature) {
    return "      signature { gamma = %s, delta-us = %s, threshold-bytes = %s }\n"
        .formatted(
            decimal(signature.gamma(), 0), micros(signature.delta()), signature.thresholdBytes());
  }

  private static String sample(Profile.Sample sample) {
    return "        { bytes = %7s, us = %s }\n".formatted(sample.bytes(), micros(sample.seconds()));
  }

  private static String micros(double seconds) {
    return decimal(seconds, 6);
  }

  private static String megabytes(double bytes) {
    return decimal(bytes, -6);
  }

  private static String decimal(double value, int powerOfTen) {
    return new BigDecimal(value, DIGITS)
        .scaleByPowerOfTen(powerOfTen)
        .stripTrailingZeros()
        .toPlainString();
  }
}
