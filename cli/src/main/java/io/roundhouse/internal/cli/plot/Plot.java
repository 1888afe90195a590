package io.roundhouse.internal.cli.plot;

import io.roundhouse.internal.cli.plot.Canvas.Pixel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/** Curves of a value over message size. The size is on a logarithmic axis. */
public record Plot(String title, Axis sizes, Axis values, List<Curve> curves) {
  private static final int GRID = 0xe2e6ea;
  private static final int LEFT_MARGIN = 60;
  private static final int RIGHT_MARGIN = 22;
  private static final int TOP_MARGIN = 10;
  private static final int BOTTOM_MARGIN = 24;

  /** The sizes of a plot in an SVG and in a PNG, and of the PNG's other parts, in pixels. */
  private static final Box SMALL = new Box(0, 0, 340, 230);

  private static final Box LARGE = new Box(0, 0, 700, 600);
  private static final int ROW = 26;
  private static final int KEY_WIDTH = 280;

  /** How a curve is drawn. */
  public enum Style {
    DOTS,
    LINE,
    LINE_AND_DOTS,
    THIN,
    DASHED
  }

  public record Point(long bytes, double value) {}

  /** The colour is 0xRRGGBB. */
  public record Curve(String name, int colour, Style style, List<Point> points) {}

  /** It spans its ticks, which ascend. */
  public record Axis(List<Double> ticks, boolean logarithmic, DoubleFunction<String> label) {
    public static Axis ofSizes(List<Long> ticks, LongFunction<String> label) {
      return new Axis(
          ticks.stream().map(Long::doubleValue).toList(), true, it -> label.apply((long) it));
    }

    /** The powers of ten that enclose these values. */
    public static Axis ofDecades(double least, double most, DoubleFunction<String> label) {
      int lowest = (int) Math.floor(Math.log10(least));
      int highest = Math.max(lowest + 1, (int) Math.ceil(Math.log10(most)));
      return new Axis(
          IntStream.rangeClosed(lowest, highest).mapToObj(it -> Math.pow(10, it)).toList(),
          true,
          label);
    }

    /** At most ten round steps from zero. */
    public static Axis fromZero(double most, DoubleFunction<String> label) {
      double decade = Math.pow(10, Math.floor(Math.log10(most)));
      double step = most > 5 * decade ? decade : most > 2 * decade ? decade / 2 : decade / 5;
      int steps = (int) Math.ceil(most / step);
      return new Axis(
          IntStream.rangeClosed(0, steps).mapToObj(it -> it * step).toList(), false, label);
    }

    /** From 0 at the first tick to 1 at the last. A lone tick is in the middle. */
    double place(double value) {
      double first = scaled(ticks.getFirst());
      return ticks.size() == 1 ? 0.5 : (scaled(value) - first) / (scaled(ticks.getLast()) - first);
    }

    private double scaled(double value) {
      return logarithmic ? Math.log(value) : value;
    }
  }

  private record Box(int left, int top, int width, int height) {
    /** The point at these shares of the width and height within the margins, from bottom left. */
    Pixel at(double across, double up) {
      return new Pixel(
          left + LEFT_MARGIN + across * (width - LEFT_MARGIN - RIGHT_MARGIN),
          top + TOP_MARGIN + (1 - up) * (height - TOP_MARGIN - BOTTOM_MARGIN));
    }
  }

  /** An element for an HTML page, which shows the title and the legend itself. */
  public String svg() {
    SvgCanvas canvas = new SvgCanvas(SMALL.width, SMALL.height, title);
    draw(canvas, SMALL);
    return canvas.element();
  }

  /** Puts the plots side by side, above the legend of the first. It needs fontconfig and a font. */
  public static void writePng(String heading, List<Plot> plots, Path file) throws IOException {
    List<Curve> keys = plots.getFirst().curves;
    int width = plots.size() * LARGE.width;
    int columns = width / KEY_WIDTH;
    int legendTop = 3 * ROW + LARGE.height;
    PngCanvas canvas = new PngCanvas(width, legendTop + ROW * Math.ceilDiv(keys.size(), columns));
    canvas.text(width / 2.0, 0.7 * ROW, Canvas.Anchor.MIDDLE, heading);
    for (int i = 0; i < plots.size(); i++) {
      Plot plot = plots.get(i);
      canvas.text((i + 0.5) * LARGE.width, 1.7 * ROW, Canvas.Anchor.MIDDLE, plot.title);
      plot.draw(canvas, new Box(i * LARGE.width, 2 * ROW, LARGE.width, LARGE.height));
    }
    for (int i = 0; i < keys.size(); i++) {
      Curve key = keys.get(i);
      int row = i / columns;
      double x = 20 + i % columns * KEY_WIDTH;
      double y = legendTop + row * ROW;
      canvas.line(List.of(new Pixel(x, y), new Pixel(x + 28, y)), key.colour, key.style);
      canvas.text(x + 34, y, Canvas.Anchor.START, key.name);
    }
    canvas.write(file);
  }

  private void draw(Canvas canvas, Box box) {
    for (double value : values.ticks) {
      Pixel start = box.at(0, values.place(value));
      canvas.line(List.of(start, box.at(1, values.place(value))), GRID, Style.THIN);
      canvas.text(start.x() - 7, start.y(), Canvas.Anchor.END, values.label.apply(value));
    }
    for (double bytes : sizes.ticks) {
      Pixel start = box.at(sizes.place(bytes), 0);
      canvas.line(List.of(start, box.at(sizes.place(bytes), 1)), GRID, Style.THIN);
      canvas.text(start.x(), start.y() + 13, Canvas.Anchor.MIDDLE, sizes.label.apply(bytes));
    }
    curves.forEach(curve -> draw(canvas, box, curve));
  }

  private void draw(Canvas canvas, Box box, Curve curve) {
    List<Pixel> places =
        curve.points.stream()
            .map(it -> box.at(sizes.place((double) it.bytes), values.place(it.value)))
            .toList();
    if (curve.style != Style.DOTS) {
      canvas.line(places, curve.colour, curve.style);
    }
    // A line through one point would not show.
    if (curve.style == Style.DOTS || curve.style == Style.LINE_AND_DOTS || places.size() == 1) {
      for (int i = 0; i < places.size(); i++) {
        Point point = curve.points.get(i);
        String hint =
            sizes.label.apply((double) point.bytes) + ": " + values.label.apply(point.value);
        canvas.dot(places.get(i), curve.colour, hint);
      }
    }
  }
}
