package io.roundhouse.internal.cli.plot;

import static java.util.stream.Collectors.joining;

import com.google.errorprone.annotations.FormatMethod;
import java.util.List;
import java.util.Locale;

/** Writes an SVG element. It needs no fonts on this host, and does not escape its texts. */
final class SvgCanvas implements Canvas {
  private final StringBuilder svg = new StringBuilder();

  SvgCanvas(int width, int height, String title) {
    add("<svg viewBox='0 0 %d %d' role='img' aria-label='%s'>", width, height, title);
  }

  @Override
  public void line(List<Pixel> points, int colour, Plot.Style style) {
    add(
        "<polyline points='%s' fill='none' stroke='#%06x' stroke-width='%.1f'%s/>",
        points.stream()
            .map(it -> String.format(Locale.ROOT, "%.1f,%.1f", it.x(), it.y()))
            .collect(joining(" ")),
        colour,
        Canvas.widthOf(style),
        style == Plot.Style.DASHED ? " stroke-dasharray='5 3'" : "");
  }

  @Override
  public void dot(Pixel centre, int colour, String hint) {
    add(
        "<circle cx='%.1f' cy='%.1f' r='%.1f' fill='#%06x'><title>%s</title></circle>",
        centre.x(), centre.y(), DOT_RADIUS, colour, hint);
  }

  @Override
  public void text(double x, double y, Anchor anchor, String text) {
    add(
        "<text x='%.1f' y='%.1f' text-anchor='%s' font-size='12' fill='#%06x'>%s</text>",
        x, y + 4, anchor.name().toLowerCase(Locale.ROOT), TEXT_COLOUR, text);
  }

  String element() {
    return svg + "</svg>";
  }

  @FormatMethod
  private void add(String format, Object... values) {
    svg.append(String.format(Locale.ROOT, format, values)).append('\n');
  }
}
