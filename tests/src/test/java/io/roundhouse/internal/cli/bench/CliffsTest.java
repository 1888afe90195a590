package io.roundhouse.internal.cli.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.typesafe.config.ConfigFactory;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.config.SettingsReader;
import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.schedules.model.EqualBlocks;
import io.roundhouse.internal.schedules.planner.Planner;
import io.roundhouse.testkit.LocalCluster;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CliffsTest {
  private final Settings settings =
      SettingsReader.read(
          ConfigFactory.parseString(
                  """
                  roundhouse.messages.eager-limit = 3001
                  roundhouse.pipeline { first-chunk = 20000, largest-chunk = 96000 }
                  """)
              .withFallback(ConfigFactory.load()));
  private final Placement placement = Placement.oneHost(6).withRemoteMemory(true);
  private final Thresholds thresholds = new Thresholds(settings, placement);

  @Test
  void sizesSurroundTheThresholdsOfTheSettings() {
    assertThat(thresholds.sizesFor(Benchmark.Pairwise.LATENCY))
        .isSorted()
        .doesNotHaveDuplicates()
        .startsWith(8, 16, 32)
        .endsWith(32 << 20, 64 << 20)
        .contains(3000, 3001, 3002, 19_999, 20_000, 20_001, 95_999, 96_000, 96_001);
    assertThat(thresholds.sizesFor(new Benchmark.Timed(Operation.ALLREDUCE)))
        .allMatch(bytes -> bytes % Double.BYTES == 0)
        .contains(2992, 3000, 3008, 6 * 96_000 + 8);
  }

  @Test
  void theAlgorithmChangesOnlyBetweenSizesOneElementApart() {
    Planner planner = new Planner(settings.collectives());
    List<Integer> sizes = thresholds.sizesFor(new Benchmark.Timed(Operation.ALLREDUCE));
    List<String> chosen =
        sizes.stream()
            .map(bytes -> EqualBlocks.shape(Operation.ALLREDUCE, placement.size(), bytes))
            .map(shape -> planner.algorithm(shape, placement))
            .toList();

    assertThat(
            IntStream.range(1, sizes.size())
                .filter(i -> !chosen.get(i).equals(chosen.get(i - 1)))
                .map(i -> sizes.get(i) - sizes.get(i - 1)))
        .containsOnly(Double.BYTES);
  }

  @Test
  void everyRankGetsTheSameTimesOfNeighbouringSizes() {
    List<Cliffs> cliffs =
        LocalCluster.of(2)
            .call(
                world ->
                    new CliffSearch(
                            bytes -> Trial.collective(world, Operation.ALLREDUCE, bytes),
                            Duration.ofMillis(1))
                        .run(List.of(8, 64, 20_000)));

    assertThat(cliffs).containsOnly(cliffs.getFirst());
    assertThat(cliffs.getFirst().steps())
        .extracting(Cliffs.Step::bytes, Cliffs.Step::nextBytes)
        .containsExactly(tuple(8, 64), tuple(64, 20_000));
  }

  @Test
  void namesTheSizesThatAreMuchSlowerThanTheNext() {
    ByteArrayOutputStream text = new ByteArrayOutputStream();

    new Cliffs(
            List.of(
                new Cliffs.Step(8, 1.25, 16, 1),
                new Cliffs.Step(16, 4, 32, 2),
                new Cliffs.Step(32, 3, 64, 2),
                new Cliffs.Step(64, 2, 128, 9)))
        .printText(Benchmark.Pairwise.LATENCY, new PrintStream(text, true, UTF_8));

    assertThat(text.toString(UTF_8).lines().filter(line -> line.contains(":")))
        .containsExactly(
            "cliff: 16 bytes take 2.00 times as long as 32",
            "cliff: 32 bytes take 1.50 times as long as 64",
            "worst: 16 bytes take 2.00 times as long as 32");
  }
}
