package io.roundhouse.examples.heat;

import io.roundhouse.examples.Png;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.IndexColorModel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Iterator;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.FileImageInputStream;
import javax.imageio.stream.ImageInputStream;

/** Reads starting temperatures from a picture, and draws heat maps. */
final class Pictures {
  private static final long FULL = 0xffff;

  /** From cold to hot: black, violet, red, orange, pale yellow. */
  private static final int[][] RAMP = {
    {0, 0, 8}, {80, 16, 112}, {192, 52, 80}, {250, 144, 16}, {252, 252, 176}
  };

  private Pictures() {}

  /** A plate with a cell for each pixel, as warm as the pixel is bright. */
  static Plate read(Path file) throws IOException {
    BufferedImage image = decode(file);
    int width = image.getWidth();
    int height = image.getHeight();
    return new Plate(
        width, height, (x, y) -> brightness(image, (int) (x * width), (int) (y * height)));
  }

  static void write(double[] temperatures, int width, Path file) throws IOException {
    Png.write(temperatures, width, Pictures::colour, file);
  }

  private static BufferedImage decode(Path file) throws IOException {
    try (ImageInputStream in = new FileImageInputStream(file.toFile())) {
      Iterator<ImageReader> readers = ImageIO.getImageReaders(in);
      if (!readers.hasNext()) {
        throw new IOException("it is not a PNG image");
      }
      ImageReader reader = readers.next();
      reader.setInput(in);
      if (Math.max(reader.getWidth(0), reader.getHeight(0)) > Plate.LONGEST_SIDE) {
        throw new IOException("a side is longer than " + Plate.LONGEST_SIDE + " pixels");
      }
      return reader.read(0);
    } catch (IOException e) {
      throw new IOException("cannot read the image " + file + ": " + e.getMessage(), e);
    }
  }

  /** In whole numbers, so that a picture gives the same plate however it was saved. */
  private static double brightness(BufferedImage image, int x, int y) {
    ColorModel model = image.getColorModel();
    long[] rgba = {0, 0, 0, FULL};
    if (model instanceof IndexColorModel) {
      int argb = image.getRGB(x, y);
      for (int channel = 0; channel < 4; channel++) {
        rgba[channel] = (Integer.rotateLeft(argb, 16 + 8 * channel) & 0xff) * FULL / 0xff;
      }
    } else {
      // Raw samples, because getRGB would bend grey through a gamma curve and drop low bits.
      int colours = model.getNumColorComponents();
      for (int channel = 0; channel < (model.hasAlpha() ? 4 : 3); channel++) {
        int band = channel == 3 ? colours : Math.min(channel, colours - 1);
        long largest = (1L << model.getComponentSize(band)) - 1;
        rgba[channel] = image.getRaster().getSample(x, y, band) * FULL / largest;
      }
    }
    return (299 * rgba[0] + 587 * rgba[1] + 114 * rgba[2]) * rgba[3] / (1000.0 * FULL * FULL);
  }

  private static int colour(double temperature) {
    double warmth = Math.clamp((temperature - Plate.COLD) / (Plate.HOT - Plate.COLD), 0, 1);
    double position = warmth * (RAMP.length - 1);
    int below = Math.min((int) position, RAMP.length - 2);
    int rgb = 0;
    for (int channel = 0; channel < 3; channel++) {
      int rise = RAMP[below + 1][channel] - RAMP[below][channel];
      rgb = (rgb << 8) | (int) Math.round(RAMP[below][channel] + rise * (position - below));
    }
    return rgb;
  }
}
