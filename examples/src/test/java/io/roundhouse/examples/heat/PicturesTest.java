package io.roundhouse.examples.heat;

import static java.awt.image.BufferedImage.TYPE_BYTE_GRAY;
import static java.awt.image.BufferedImage.TYPE_BYTE_INDEXED;
import static java.awt.image.BufferedImage.TYPE_INT_ARGB;
import static java.awt.image.BufferedImage.TYPE_INT_RGB;
import static java.awt.image.BufferedImage.TYPE_USHORT_GRAY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PicturesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      ints = {TYPE_BYTE_GRAY, TYPE_USHORT_GRAY, TYPE_BYTE_INDEXED, TYPE_INT_RGB, TYPE_INT_ARGB})
  void greyIsTheSameTemperatureInEveryFormat(int type) throws IOException {
    BufferedImage image = new BufferedImage(3, 1, type);
    int[] greys = {0, 102, 255};
    for (int x = 0; x < greys.length; x++) {
      switch (type) {
        case TYPE_BYTE_GRAY -> image.getRaster().setSample(x, 0, 0, greys[x]);
        case TYPE_USHORT_GRAY -> image.getRaster().setSample(x, 0, 0, greys[x] * 257);
        default -> image.setRGB(x, 0, 0xff000000 | (greys[x] * 0x010101));
      }
    }

    assertThat(firstRow(Pictures.read(save(image)))).containsExactly(20, 52, 100);
  }

  @Test
  void transparentIsCold() throws IOException {
    BufferedImage image = new BufferedImage(2, 1, TYPE_INT_ARGB);
    image.setRGB(0, 0, 0x00ffffff);
    image.setRGB(1, 0, 0x66ffffff);

    assertThat(firstRow(Pictures.read(save(image)))).containsExactly(20, 52);
  }

  @Test
  void scalingKeepsTheShape() throws IOException {
    Plate plate = Pictures.read(save(new BufferedImage(10, 40, TYPE_INT_RGB))).scaledTo(100);

    assertThat(plate).extracting(Plate::width, Plate::height).containsExactly(25, 100);
  }

  @Test
  void refusesAnImageThatIsCutShortOrTooLarge() throws IOException {
    Path cut = save(new BufferedImage(64, 64, TYPE_INT_RGB));
    Files.write(cut, Arrays.copyOf(Files.readAllBytes(cut), 45));
    assertThatThrownBy(() -> Pictures.read(cut))
        .hasMessageContaining("cannot read the image " + cut);

    Path wide = save(new BufferedImage(20_000, 1, TYPE_INT_RGB));
    assertThatThrownBy(() -> Pictures.read(wide)).hasMessageContaining("longer than 16384");
  }

  private Path save(BufferedImage image) throws IOException {
    Path file = Files.createTempFile(folder, "plate", ".png");
    assertThat(ImageIO.write(image, "png", file.toFile())).isTrue();
    return file;
  }

  private static double[] firstRow(Plate plate) {
    return IntStream.range(0, plate.width()).mapToDouble(x -> plate.temperature(x, 0)).toArray();
  }
}
