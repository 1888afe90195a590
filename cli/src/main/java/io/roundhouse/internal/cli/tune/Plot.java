package io.roundhouse.internal.cli.tune;

import io.roundhouse.internal.cli.bench.Units;
import io.roundhouse.internal.config.Profile.Sample;
import java.util.List;
import java.util.Locale;
import java.util.function.LongToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** A log-log plot of time over size, as SVG. The report's style sheet colours it. */
final class Plot {
  private static final int WIDTH = 340;
  private static final int HEIGHT = 230;
  private static final int LEFT = 52;
  private static final int RIGHT = WIDTH - 22;
  private static final int TOP = 10;
  private static final int BOTTOM = HEIGHT - 24;
  private static final long SMALLEST_BYTES = 8;
  private static final long LARGEST_BYTES = 2 << 20;

  /** The sizes at which a model's line is drawn. */
  static final List<Long> SIZES =
      LongStream.iterate(SMALLEST_BYTES, it -> it <= LARGEST_BYTES, it -> 2 * it).boxed().toList();

  private final int lowestDecade;
  private final int highestDecade;

  /** Axes for these times, which the plots of one operation share. */
  Plot(double leastSeconds, double mostSeconds) {
    lowestDecade = (int) Math.floor(Math.log10(leastSeconds));
    highestDecade = Math.max(lowestDecade + 1, (int) Math.ceil(Math.log10(mostSeconds)));
  }

  /** The lines span the sizes that were measured. */
  String svg(List<Sample> measured, LongToDoubleFunction free, LongToDoubleFunction predicted) {
    StringBuilder svg = new StringBuilder();
    svg.append(
        String.format(
            Locale.ROOT,
            "<svg viewBox='0 0 %d %d' role='img' aria-label='Time over size'>\n",
            WIDTH,
            HEIGHT));
    for (int decade = lowestDecade; decade <= highestDecade; decade++) {
      double seconds = Math.pow(10, decade);
      svg.append(
          String.format(
              Locale.ROOT,
              "<path class='grid' d='M%d %.1fH%d'/><text x='%d' y='%.1f' text-anchor='end'>%s</text>\n",
              LEFT,
              y(seconds),
              RIGHT,
              LEFT - 7,
              y(seconds) + 4,
              Units.time(seconds)));
    }
    for (long bytes : List.of(SMALLEST_BYTES, 128L, 4L << 10, 64L << 10, LARGEST_BYTES)) {
      svg.append(
          String.format(
              Locale.ROOT,
              "<path class='grid' d='M%.1f %dV%d'/><text x='%.1f' y='%d' text-anchor='middle'>%s</text>\n",
              x(bytes),
              TOP,
              BOTTOM,
              x(bytes),
              BOTTOM + 17,
              Units.size(bytes)));
    }
    long largest = measured.getLast().bytes();
    svg.append(line("free", free, largest)).append(line("predicted", predicted, largest));
    for (Sample sample : measured) {
      svg.append(
          String.format(
              Locale.ROOT,
              "<circle class='measured' cx='%.1f' cy='%.1f' r='3.2'><title>%s: %s</title></circle>\n",
              x(sample.bytes()),
              y(sample.seconds()),
              Units.size(sample.bytes()),
              Units.time(sample.seconds())));
    }
    return svg.append("</svg>").toString();
  }

  private String line(String style, LongToDoubleFunction seconds, long largest) {
    return SIZES.stream()
        .filter(bytes -> bytes <= largest)
        .map(
            bytes ->
                String.format(Locale.ROOT, "%.1f,%.1f", x(bytes), y(seconds.applyAsDouble(bytes))))
        .collect(Collectors.joining(" ", "<polyline class='" + style + "' points='", "'/>\n"));
  }

  private static double x(long bytes) {
    return LEFT
        + (RIGHT - LEFT)
            * Math.log((double) bytes / SMALLEST_BYTES)
            / Math.log((double) LARGEST_BYTES / SMALLEST_BYTES);
  }

  private double y(double seconds) {
    return BOTTOM
        - (BOTTOM - TOP) * (Math.log10(seconds) - lowestDecade) / (highestDecade - lowestDecade);
  }
}
