package io.roundhouse.internal.cli.tune;

import static java.util.stream.Collectors.joining;

import io.roundhouse.internal.cli.bench.Units;
import io.roundhouse.internal.config.Profile;
import io.roundhouse.internal.config.Profile.Curve;
import io.roundhouse.internal.config.ProfileFile;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.config.SettingsReader;
import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.schedules.model.Predictor;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.LongToDoubleFunction;
import java.util.stream.Stream;

/** A profile as one HTML page that needs nothing else. */
final class ProfilePage {
  private static final String HEAD =
      """
      <!DOCTYPE html>
      <html lang="en">
      <meta charset="utf-8">
      <meta name="viewport" content="width=device-width, initial-scale=1">
      <title>Roundhouse network profile</title>
      <style>
      body { font: 15px/1.5 system-ui, sans-serif; color: #1d2530; background: #fff;
             max-width: 1120px; margin: 2em auto; padding: 0 1.2em }
      h1 { margin-bottom: 0 }
      h2 { font-size: 1.2em; margin: 1.7em 0 .4em }
      p { margin: .4em 0; color: #4a5563 }
      table { border-collapse: collapse; font-variant-numeric: tabular-nums }
      th, td { padding: .25em 2em .25em 0; text-align: left; border-bottom: 1px solid #e2e6ea }
      .plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(300px, 1fr)); gap: 1em }
      figure { margin: 0 }
      figcaption { font-weight: 600; text-align: center }
      text { font-size: 12px; fill: #4a5563 }
      .grid { stroke: #e2e6ea }
      .measured { fill: #1d2530; color: #1d2530 }
      .predicted { fill: none; stroke: #d55e00; stroke-width: 2; color: #b34f00 }
      .free { fill: none; stroke: #0072b2; stroke-width: 1.6; stroke-dasharray: 5 3; color: #0072b2 }
      p span { margin-left: 1em; white-space: nowrap }
      </style>
      <h1>Network profile</h1>
      """;
  private static final String LEGEND =
      "<span class='measured'>● measured</span> <span class='predicted'>━ predicted</span>"
          + " <span class='free'>╌ contention-free</span>";

  private final Profile profile;
  private final List<String> leftOut;
  private final List<String> unsettled;
  private final Predictor predictor;
  private final Placement placement;

  ProfilePage(Profile profile, List<String> leftOut, List<String> unsettled) {
    this.unsettled = unsettled;
    this.profile = profile;
    this.leftOut = leftOut;
    predictor = new Predictor(profile);
    placement = predictor.placement(profile.origin().ranks());
  }

  String html() {
    Profile.Origin origin = profile.origin();
    return HEAD
        + "<p>Measured at %s, with %s ranks on %s %s. Predictions follow the measured points, except where an all-to-all has a signature.</p>\n"
            .formatted(
                origin.time(),
                origin.ranks(),
                origin.hosts(),
                origin.hosts() == 1 ? "host" : "hosts")
        + list("Timings that had not settled, and may be too long", unsettled)
        + rails()
        + settings()
        + signatures()
        + Course.ALL.stream().map(this::times).collect(joining())
        + list("Left out", leftOut)
        + "</html>\n";
  }

  private String rails() {
    return "<h2>Rails</h2>\n"
        + table(
            List.of("Transport", "Name", "Network", "Latency", "Gap", "Bandwidth"),
            profile.rails().stream()
                .map(
                    it ->
                        List.of(
                            it.transport(),
                            it.name(),
                            it.network(),
                            Units.time(it.latency()),
                            Units.time(it.gap()),
                            Units.rate(it.bytesPerSecond()))));
  }

  private String settings() {
    Profile.Pipeline measured = profile.pipeline();
    Settings settings = SettingsReader.read(ProfileFile.asSettings(profile));
    Settings.Pipeline pipeline = settings.pipeline();
    return "<h2>Derived settings</h2>\n<p>What auto stands for, from copies at %s, a gap of %s between chunks and a handshake of %s.</p>\n"
            .formatted(
                Units.rate(measured.copyBytesPerSecond()),
                Units.time(measured.chunkGap()),
                Units.time(measured.handshake()))
        + table(
            List.of("first-chunk", "growth", "largest-chunk", "port-window", "eager-limit"),
            Stream.of(
                List.of(
                    Units.size(pipeline.firstChunk()),
                    Units.number(pipeline.growth()),
                    Units.size(pipeline.largestChunk()),
                    Units.size(pipeline.portWindow()),
                    Units.size(settings.messages().eagerLimit()))));
  }

  private String signatures() {
    return "<h2>All-to-all signatures</h2>\n<p>Contention multiplies the contention-free time by γ, and from M bytes a pair on adds δ for each peer.</p>\n"
        + table(
            List.of("Algorithm", "γ", "δ", "M"),
            curves(Operation.ALLTOALL).stream().map(ProfilePage::signature));
  }

  private static List<String> signature(Curve curve) {
    return curve
        .signature()
        .map(
            it ->
                List.of(
                    curve.algorithm(),
                    Units.number(it.gamma()),
                    it.delta() == 0 ? "0" : Units.time(it.delta()),
                    it.delta() == 0 ? "–" : Units.size(it.thresholdBytes())))
        .orElse(List.of(curve.algorithm(), "not fitted", "–", "–"));
  }

  private String times(Course course) {
    List<Curve> curves = curves(course.operation());
    String heading = "<h2>" + course.operation().key() + "</h2>\n";
    if (curves.isEmpty()) {
      return heading + "<p>Not measured.</p>\n";
    }
    return heading
        + (course.operation() == Operation.BARRIER
            ? sizeless(course, curves)
            : plots(course, curves));
  }

  private String sizeless(Course course, List<Curve> curves) {
    return table(
        List.of("Algorithm", "Measured", "Predicted", "Contention-free"),
        curves.stream()
            .map(
                it ->
                    List.of(
                        it.algorithm(),
                        Units.time(it.samples().getFirst().seconds()),
                        Units.time(predicted(course, it).applyAsDouble(0)),
                        Units.time(free(course, it).applyAsDouble(0)))));
  }

  private String plots(Course course, List<Curve> curves) {
    DoubleSummaryStatistics range = new DoubleSummaryStatistics();
    for (Curve curve : curves) {
      curve.samples().forEach(sample -> range.accept(sample.seconds()));
      for (long bytes : Plot.SIZES) {
        if (bytes <= curve.samples().getLast().bytes()) {
          range.accept(free(course, curve).applyAsDouble(bytes));
          range.accept(predicted(course, curve).applyAsDouble(bytes));
        }
      }
    }
    Plot plot = new Plot(range.getMin(), range.getMax());
    String size = course.operation() == Operation.ALLTOALL ? "bytes a pair" : "bytes";
    return curves.stream()
        .map(
            it ->
                "<figure><figcaption>%s</figcaption>%s</figure>\n"
                    .formatted(
                        escape(it.algorithm()),
                        plot.svg(it.samples(), free(course, it), predicted(course, it))))
        .collect(
            joining(
                "",
                "<p>Time over " + size + ". " + LEGEND + "</p>\n<div class='plots'>\n",
                "</div>\n"));
  }

  private static String list(String heading, List<String> items) {
    return items.isEmpty()
        ? ""
        : items.stream()
            .map(it -> "<li>" + escape(it) + "</li>\n")
            .collect(joining("", "<h2>" + heading + "</h2>\n<ul>\n", "</ul>\n"));
  }

  private List<Curve> curves(Operation operation) {
    return profile.curves().stream().filter(it -> it.operation().equals(operation.key())).toList();
  }

  private LongToDoubleFunction free(Course course, Curve curve) {
    return bytes ->
        predictor.contentionFreeSeconds(
            course.shape(placement.size(), bytes), placement, curve.algorithm());
  }

  private LongToDoubleFunction predicted(Course course, Curve curve) {
    return bytes ->
        predictor.seconds(course.shape(placement.size(), bytes), placement, curve.algorithm());
  }

  private static String table(List<String> headings, Stream<List<String>> rows) {
    return rows.map(cells -> row("td", cells))
        .collect(joining("", "<table>\n" + row("th", headings), "</table>\n"));
  }

  private static String row(String tag, List<String> cells) {
    return cells.stream()
        .map(cell -> "<%s>%s</%s>".formatted(tag, escape(cell), tag))
        .collect(joining("", "<tr>", "</tr>\n"));
  }

  /** For text between tags. No attribute holds a name. */
  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }
}
