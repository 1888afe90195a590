package io.roundhouse.internal.cli.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.roundhouse.Roundhouse;
import io.roundhouse.internal.cli.bench.BufferRing.Reuse;
import io.roundhouse.internal.cli.bench.ProtocolResults.Point;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.config.SettingsReader;
import io.roundhouse.internal.schedules.model.PipelineModel;
import io.roundhouse.internal.schedules.model.PipelineModel.Chunking;
import io.roundhouse.internal.schedules.model.PipelineModel.CopyRates;
import io.roundhouse.testkit.LocalCluster;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProtocolsTest {
  private static final Config DEFAULTS = ConfigFactory.empty();

  @Test
  void measuresPredictsAndPlotsEveryProtocol(@TempDir Path folder) throws IOException {
    List<ProtocolResults> ofRanks =
        LocalCluster.of(2)
            .call(
                world -> {
                  try (Roundhouse job = NestedJob.start(world, DEFAULTS);
                      ProtocolRace race = new ProtocolRace(job, DEFAULTS, 1 << 18)) {
                    return race.run(List.of(100_000), Duration.ofMillis(1), Assertions::fail);
                  }
                });

    ProtocolResults results = ofRanks.getFirst();
    assertThat(ofRanks).containsOnly(results);
    assertThat(results.points())
        .hasSize(20)
        .allMatch(it -> it.measured() > 0 && it.predicted() > 0 && Double.isFinite(it.predicted()));
    Path png = folder.resolve("chart.png");
    new ProtocolReport(results, System.out).writeChart("title", png);
    assertThat(ImageIO.read(png.toFile()).getWidth()).isPositive();
  }

  @Test
  void summarisesAndDerivesValidSettings() {
    Chunking own = Protocol.chunkingOf(SettingsReader.read(DEFAULTS).pipeline());
    List<Protocol> all = Protocol.all(own, 2048);
    List<Point> points =
        List.of(
            new Point(all.get(0), Reuse.REUSED, 1024, 90, 99),
            new Point(all.get(0), Reuse.REUSED, 2048, 150, 120),
            new Point(all.get(1), Reuse.REUSED, 2048, 100, 100),
            new Point(all.get(2), Reuse.REUSED, 1024, 100, 100),
            new Point(all.get(2), Reuse.REUSED, 2048, 140, 70),
            new Point(all.get(3), Reuse.REUSED, 1024, 80, 160));
    PipelineModel model =
        new PipelineModel(List.of(new CopyRates(1, 1e10, 1e10, 1e10)), 0, 1e-6, 1e-6, 5e-6, 0, 0);
    ProtocolResults results = new ProtocolResults(points, model, own);
    ByteArrayOutputStream printed = new ByteArrayOutputStream();
    new ProtocolReport(results, new PrintStream(printed, true, UTF_8)).printText();
    String text = printed.toString(UTF_8);

    assertThat(text).contains("reused: 1.50 at 2KiB", "at worst 0.900, against fixed-16k at 1KiB");
    assertThat(results.medianError(all)).isCloseTo(0.15, within(1e-9));
    String hocon =
        String.join("\n", text.lines().filter(it -> it.startsWith("roundhouse.")).toList());
    Settings derived = SettingsReader.read(ConfigFactory.parseString(hocon));
    assertThat(derived.pipeline().largestChunk()).isEqualTo(model.bestChunking(own).largest());
    assertThat(derived.messages().eagerLimit())
        .isEqualTo(model.eagerLimit(model.bestChunking(own)));
  }
}
