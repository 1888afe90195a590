package io.roundhouse.examples.wave;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import io.roundhouse.examples.Exchange;
import io.roundhouse.examples.wave.Block.Shape;
import io.roundhouse.testkit.LocalCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Executors;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class WaveTest {
  private static final int SIZE = 13;

  /** The slice is the last but one, which the first reaches only across the boundary. */
  private record Field(long checksum, List<Double> slice) {}

  @Test
  void theFieldIsTheSameHoweverItIsCutAndExchanged() {
    Shape shape = (x, y, z) -> x + y * y * z;
    Field alone = simulate(1, shape, 6, Exchange.OVERLAPPED);

    for (int ranks = 2; ranks <= 4; ranks++) {
      assertThat(simulate(ranks, shape, 6, Exchange.OVERLAPPED)).isEqualTo(alone);
    }
    assertThat(simulate(4, shape, 6, Exchange.BLOCKING)).isEqualTo(alone);
    assertThat(simulate(1, shape, 6, Exchange.NONE).checksum()).isNotEqualTo(alone.checksum());
  }

  @Test
  void oneStepReachesTheFarCornerOfTheBoxAcrossTheBoundaries() {
    List<Double> slice =
        simulate(4, (x, y, z) -> x + y + z == 0 ? 1 : 0, 1, Exchange.OVERLAPPED).slice();

    assertThat(slice.get((SIZE - 2) * SIZE + SIZE - 2)).isPositive();
    assertThat(slice).filteredOn(cell -> cell != 0).hasSize(25);
  }

  @Test
  void aStandingWaveTurnsOverInHalfItsPeriod() {
    int steps = (int) (SIZE / Stencil.SPEED / 2);
    Field field = simulate(1, (x, _, _) -> Math.cos(2 * Math.PI * x), steps, Exchange.OVERLAPPED);

    assertThat(field.slice().getFirst()).isCloseTo(-1, within(0.02));
  }

  @Test
  void crestsAreRedAndTroughsBlue(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("slice.png");
    Picture.write(new double[] {2, -2, 0, 1}, 2, file);

    assertThat(ImageIO.read(file.toFile()).getRGB(0, 0, 2, 2, null, 0, 2))
        .containsExactly(0xffff0000, 0xff0000ff, 0xffffffff, 0xffff8080);
  }

  @ParameterizedTest
  @CsvSource({
    "--size 513, --size must be from 2 to 512",
    "--steps 3 --warm-up 4, --warm-up must be from 0 to 3",
    "--blocking --no-exchange, not both",
    "--output missing/slice.png, a folder that exists"
  })
  void refusesBadOptions(String options, String message) {
    Wave wave = CommandLine.populateCommand(new Wave(), options.split(" ", -1));

    assertThatThrownBy(wave::call).hasMessageContaining(message);
  }

  private static Field simulate(int ranks, Shape shape, int steps, Exchange exchange) {
    return LocalCluster.of(ranks)
        .call(
            world -> {
              Block block = new Block(Block.cube(SIZE).divide(world).join(), SIZE, shape);
              try (var worker = Executors.newSingleThreadExecutor()) {
                block.advance(steps, exchange, worker).join();
              }
              return new Field(
                  block.checksum().join(),
                  Arrays.stream(block.slice(SIZE - 2).join()).boxed().toList());
            })
        .getFirst();
  }
}
