package io.roundhouse.examples.wave;

import io.roundhouse.examples.Png;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;

/** Draws a square slice: crests red, troughs blue, and rest white. */
final class Picture {
  private Picture() {}

  static void write(double[] slice, int size, Path file) throws IOException {
    double peak = Arrays.stream(slice).map(Math::abs).reduce(Double.MIN_NORMAL, Math::max);
    Png.write(slice, size, value -> colour(value / peak), file);
  }

  private static int colour(double height) {
    int pale = (int) Math.round(255 * (1 - Math.abs(height)));
    return (pale * 0x010101) | (height > 0 ? 0xff0000 : 0x0000ff);
  }
}
