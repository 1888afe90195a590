package io.roundhouse.examples.wave;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import javax.imageio.ImageIO;
import javax.imageio.stream.MemoryCacheImageOutputStream;

/** Draws a square slice: crests red, troughs blue, and rest white. */
final class Picture {
  private Picture() {}

  static void write(double[] slice, int size, Path file) throws IOException {
    double peak = Arrays.stream(slice).map(Math::abs).reduce(Double.MIN_NORMAL, Math::max);
    var image = new BufferedImage(size, size, BufferedImage.TYPE_INT_RGB);
    for (int i = 0; i < slice.length; i++) {
      int pale = (int) Math.round(255 * (1 - Math.abs(slice[i]) / peak));
      image.setRGB(i % size, i / size, (pale * 0x010101) | (slice[i] > 0 ? 0xff0000 : 0x0000ff));
    }
    try (OutputStream out = Files.newOutputStream(file);
        var png = new MemoryCacheImageOutputStream(out)) {
      ImageIO.write(image, "png", png);
    } catch (IOException e) {
      throw new IOException("cannot write " + file + ": " + e, e);
    }
  }
}
