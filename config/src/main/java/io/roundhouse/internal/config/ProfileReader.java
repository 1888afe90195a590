package io.roundhouse.internal.config;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads and validates the section that {@link ProfileText} lays out. */
final class ProfileReader {
  private static final int MOST = Integer.MAX_VALUE;
  private static final String SECTIONS = "a list of sections";

  private ProfileReader() {}

  static Profile read(Setting profile) {
    int format = profile.required("format").count(1, MOST);
    if (format > ProfileFile.FORMAT) {
      throw new SettingsException(
          "profile format %s is newer than this release's %s: upgrade Roundhouse, or run roundhouse tune again"
              .formatted(format, ProfileFile.FORMAT));
    }
    KnownKeys.check(profile, List.of("format", "measured", "rails", "pipeline", "curves"));
    Setting rails = profile.required("rails");
    if (rails.sections(SECTIONS).isEmpty()) {
      throw rails.mustBe("one or more rails");
    }
    return new Profile(
        origin(profile.required("measured")),
        rails.sections(SECTIONS).stream().map(ProfileReader::rail).toList(),
        pipeline(profile.required("pipeline")),
        curves(profile.required("curves")));
  }

  private static Profile.Origin origin(Setting measured) {
    int ranks = measured.required("ranks").count(2, MOST);
    int hosts = measured.required("hosts").count(1, ranks);
    Setting time = measured.required("time");
    String allowed = "a time such as \"2026-01-31T12:00:00Z\"";
    try {
      return new Profile.Origin(Instant.parse(time.text(allowed)), ranks, hosts);
    } catch (DateTimeParseException e) {
      throw time.mustBe(allowed);
    }
  }

  private static Profile.Rail rail(Setting rail) {
    return new Profile.Rail(
        rail.required("transport").text("a name"),
        rail.required("name").text("a name"),
        rail.required("network").anyText(),
        seconds(rail.required("latency-us").positive(MOST)),
        seconds(rail.required("gap-us").number(0, MOST)),
        bytes(rail.required("mb-per-s").positive(MOST)));
  }

  private static Profile.Pipeline pipeline(Setting pipeline) {
    int largest = PipelineReader.largestChunk(pipeline.required("largest-chunk-bytes"));
    return new Profile.Pipeline(
        bytes(pipeline.required("copy-mb-per-s").positive(MOST)),
        seconds(pipeline.required("chunk-gap-us").number(0, MOST)),
        seconds(pipeline.required("handshake-us").number(0, MOST)),
        pipeline.required("first-chunk-bytes").count(PipelineReader.CHUNK_ALIGNMENT, largest),
        PipelineReader.growth(pipeline.required("growth")),
        largest,
        pipeline.required("eager-limit-bytes").count(0, MOST));
  }

  private static List<Profile.Curve> curves(Setting list) {
    List<Profile.Curve> curves = new ArrayList<>();
    Set<List<String>> seen = new HashSet<>();
    for (Setting curve : list.sections(SECTIONS)) {
      KnownKeys.check(curve, List.of("operation", "algorithm", "signature", "samples"));
      String operation = curve.required("operation").text("a name");
      String algorithm = curve.required("algorithm").text("a name");
      if (!seen.add(List.of(operation, algorithm))) {
        throw curve.member("algorithm").mustBe("listed only once for " + operation);
      }
      curves.add(
          new Profile.Curve(
              operation,
              algorithm,
              samples(curve.required("samples")),
              Optional.of(curve.member("signature"))
                  .filter(Setting::isSet)
                  .map(ProfileReader::signature)));
    }
    return List.copyOf(curves);
  }

  private static List<Profile.Sample> samples(Setting list) {
    List<Profile.Sample> samples = new ArrayList<>();
    for (Setting sample : list.sections(SECTIONS)) {
      int bytes = sample.required("bytes").count(0, MOST);
      if (!samples.isEmpty() && bytes <= samples.getLast().bytes()) {
        throw sample.member("bytes").mustBe("larger than in the sample before it");
      }
      samples.add(new Profile.Sample(bytes, seconds(sample.required("us").positive(MOST))));
    }
    if (samples.isEmpty()) {
      throw list.mustBe("one or more samples");
    }
    return List.copyOf(samples);
  }

  private static Profile.Signature signature(Setting signature) {
    return new Profile.Signature(
        signature.required("gamma").positive(MOST),
        seconds(signature.required("delta-us").number(0, MOST)),
        signature.required("threshold-bytes").size(0, Long.MAX_VALUE));
  }

  private static double seconds(double micros) {
    return BigDecimal.valueOf(micros).movePointLeft(6).doubleValue();
  }

  private static double bytes(double megabytes) {
    return BigDecimal.valueOf(megabytes).movePointRight(6).doubleValue();
  }
}
