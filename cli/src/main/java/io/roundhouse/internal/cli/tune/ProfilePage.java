package io.roundhouse.internal.cli.tune;

import static java.util.stream.Collectors.joining;

import io.roundhouse.internal.cli.bench.Units;
import io.roundhouse.internal.cli.plot.Plot;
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
import java.util.stream.LongStream;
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
      p span { margin-left: 1em; white-space: nowrap }
      </style>
      <h1>Network profile</h1>
      """;
  private static final int MEASURED = 0x1d2530;
  private static final int PREDICTED = 0xd55e00;
  private static final int FREE = 0x0072b2;
  private static final String LEGEND =
      key(MEASURED, "● measured") + key(PREDICTED, "━ predicted") + key(FREE, "╌ contention-free");
  private static final Plot.Axis SIZES =
      Plot.Axis.ofSizes(List.of(8L, 128L, 4L << 10, 64L << 10, 2L << 20), Units::size);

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

  /** The plots of one operation share their axes. */
  private String plots(Course course, List<Curve> curves) {
    DoubleSummaryStatistics range =
        curves.stream()
            .flatMap(it -> drawn(course, it).stream())
            .flatMap(it -> it.points().stream())
            .mapToDouble(Plot.Point::value)
            .summaryStatistics();
    Plot.Axis times = Plot.Axis.ofDecades(range.getMin(), range.getMax(), Units::time);
    String size = course.operation() == Operation.ALLTOALL ? "bytes a pair" : "bytes";
    return curves.stream()
        .map(
            it ->
                "<figure><figcaption>%s</figcaption>%s</figure>\n"
                    .formatted(
                        escape(it.algorithm()),
                        new Plot("Time over size", SIZES, times, drawn(course, it)).svg()))
        .collect(
            joining(
                "",
                "<p>Time over " + size + "." + LEGEND + "</p>\n<div class='plots'>\n",
                "</div>\n"));
  }

  private List<Plot.Curve> drawn(Course course, Curve curve) {
    List<Plot.Point> measured =
        curve.samples().stream().map(it -> new Plot.Point(it.bytes(), it.seconds())).toList();
    long largest = measured.getLast().bytes();
    return List.of(
        new Plot.Curve(
            "contention-free", FREE, Plot.Style.DASHED, line(free(course, curve), largest)),
        new Plot.Curve(
            "predicted", PREDICTED, Plot.Style.LINE, line(predicted(course, curve), largest)),
        new Plot.Curve("measured", MEASURED, Plot.Style.DOTS, measured));
  }

  private static List<Plot.Point> line(LongToDoubleFunction seconds, long largest) {
    return LongStream.iterate(8, bytes -> bytes <= largest, bytes -> 2 * bytes)
        .mapToObj(bytes -> new Plot.Point(bytes, seconds.applyAsDouble(bytes)))
        .toList();
  }

  private static String key(int colour, String text) {
    return " <span style='color: #%06x'>%s</span>".formatted(colour, text);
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
