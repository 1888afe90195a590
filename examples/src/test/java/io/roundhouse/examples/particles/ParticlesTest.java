package io.roundhouse.examples.particles;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.testkit.LocalCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParticlesTest {
  private static final Checkpoint START =
      new Checkpoint(
          0, IntStream.range(0, 2000).mapToObj(id -> Particle.atStart(id, 2000)).toList());

  @TempDir Path folder;

  private static Checkpoint advance(Checkpoint from, int ranks, int steps) {
    return LocalCluster.of(ranks)
        .call(
            world -> {
              Strip strip =
                  new Strip(world, world.rank() == 0 ? from.particles().stream() : Stream.empty());
              IntStream.range(from.steps(), steps).forEach(strip::step);
              return new Checkpoint(steps, strip.gather());
            })
        .getFirst();
  }

  @Test
  void aRestartOnAnotherRankCountGivesTheResultOfOneRank() throws IOException {
    advance(START, 3, 30).write(folder.resolve("saved"));

    Checkpoint end = advance(Checkpoint.read(folder.resolve("saved")), 5, 60);

    assertThat(end).isEqualTo(advance(START, 1, 60));
    assertThat(end.particles())
        .hasSize(2000)
        .anyMatch(it -> it.owner(5) != START.particles().get(it.id()).owner(5));
  }

  @Test
  void aDamagedCheckpointIsRefusedWithItsCause() throws IOException {
    START.write(folder.resolve("saved"));
    byte[] whole = Files.readAllBytes(folder.resolve("saved"));

    assertRefused(new byte[0], "not a checkpoint");
    assertRefused(Arrays.copyOf(whole, 10), "cut short");
    assertRefused(Arrays.copyOf(whole, whole.length - 1), "cut short");
    assertRefused(Arrays.copyOf(whole, whole.length + 1), "checksum");
    Map.of(0, "not a checkpoint", 11, "checksum", 12, "claims", 500, "checksum")
        .forEach(
            (at, cause) -> {
              byte[] flipped = whole.clone();
              flipped[at] ^= 0x40;
              assertRefused(flipped, cause);
            });
    assertThatThrownBy(() -> Checkpoint.read(folder.resolve("absent")))
        .hasMessageContaining("no such file");
  }

  private void assertRefused(byte[] contents, String cause) {
    assertThatThrownBy(() -> Checkpoint.read(Files.write(folder.resolve("damaged.bin"), contents)))
        .isInstanceOf(IOException.class)
        .hasMessageContainingAll("damaged.bin", cause);
  }
}
