package io.roundhouse.examples;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.DoubleToIntFunction;
import javax.imageio.ImageIO;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Draws a field as a picture. */
public final class Png {
  private Png() {}

  /** Writes a pixel for each cell, row by row, in the RGB colour of its value. */
  public static void write(double[] cells, int width, DoubleToIntFunction colour, Path file)
      throws IOException {
    var image = new BufferedImage(width, cells.length / width, BufferedImage.TYPE_INT_RGB);
    for (int i = 0; i < cells.length; i++) {
      image.setRGB(i % width, i / width, colour.applyAsInt(cells[i]));
    }
    try (OutputStream out = Files.newOutputStream(file);
        var png = new MemoryCacheImageOutputStream(out)) {
      ImageIO.write(image, "png", png);
    } catch (IOException e) {
      throw new IOException("cannot write " + file + ": " + e, e);
    }
  }
}
