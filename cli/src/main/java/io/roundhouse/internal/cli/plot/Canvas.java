package io.roundhouse.internal.cli.plot;

import java.util.List;

/** What a {@link Plot} draws on. Colours are 0xRRGGBB. */
sealed interface Canvas permits SvgCanvas, PngCanvas {
  int TEXT_COLOUR = 0x4a5563;
  double DOT_RADIUS = 3.2;

  /** From the top left corner. */
  record Pixel(double x, double y) {}

  enum Anchor {
    START,
    MIDDLE,
    END
  }

  void line(List<Pixel> points, int colour, Plot.Style style);

  /** The hint shows when the pointer rests on the dot, in a format that can do that. */
  void dot(Pixel centre, int colour, String hint);

  /** The text's middle is at the height y. */
  void text(double x, double y, Anchor anchor, String text);

  static float widthOf(Plot.Style style) {
    return switch (style) {
      case THIN -> 1;
      case DASHED -> 1.6f;
      case DOTS, LINE, LINE_AND_DOTS -> 2;
    };
  }
}
