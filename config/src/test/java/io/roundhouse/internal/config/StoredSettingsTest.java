package io.roundhouse.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import io.roundhouse.internal.config.Settings.Rails.Policy;
import io.roundhouse.internal.config.Settings.Rails.SizeRule;
import io.roundhouse.internal.config.Settings.Rails.Threading;
import io.roundhouse.internal.config.Settings.Rails.Weight;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;

/** A settings file of the first release keeps every value. */
class StoredSettingsTest {
  private static final Path STORED = Path.of("src/test/resources/settings-0.1.conf");

  private final Settings settings = readOn("node1");

  @Test
  void keepsTheTransportsAndTheProfile() {
    assertThat(settings.transports()).containsExactly("tcp", "shm");
    assertThat(settings.profile())
        .contains(ProfileFile.read(STORED.resolveSibling("profile-format-1.conf")));
  }

  @Test
  void keepsTheRails() {
    Settings.Rails rails = settings.rails();

    assertThat(rails.include()).containsExactly("mlx5_*:1", "10.1.0.0/16");
    assertThat(rails.exclude()).containsExactly("eth2");
    assertThat(rails.skip()).containsExactly("docker*");
    assertThat(rails.threading()).isEqualTo(Threading.PER_RAIL);
    assertThat(rails.policy()).isEqualTo(Policy.WEIGHTED);
    assertThat(rails.weights())
        .containsExactly(new Weight("mlx5_*", 4), new Weight("eth0", 0.5), new Weight("eth1", 0.5));
    assertThat(rails.rules())
        .containsExactly(
            new SizeRule(64 << 10, List.of("eth0"), Optional.empty()),
            new SizeRule(Long.MAX_VALUE, List.of(), Optional.of(Policy.ROUND_ROBIN)));
    assertThat(rails.advertise()).isEqualTo(Map.of("eth0", InetAddress.ofLiteral("192.0.2.7")));
    assertThat(rails.firstPort()).isEqualTo(50_000);
    assertThat(rails.lastPort()).isEqualTo(50_100);
    assertThat(rails.silence()).isEqualTo(Duration.ofMillis(1500));
  }

  @Test
  void keepsTheProgressSettings() {
    assertThat(settings.progress().lendThreads()).isFalse();
    assertThat(settings.progress().spin()).isEqualTo(Duration.ofNanos(250_000));
    assertThat(settings.progress().slowCallback()).isEqualTo(Duration.ofSeconds(3));
  }

  @Test
  void keepsTheMessageSettings() {
    Settings.Messages messages = settings.messages();

    assertThat(messages.eagerLimit()).isEqualTo(12 << 10);
    assertThat(messages.ringSize()).isEqualTo(256 << 10);
    assertThat(messages.unexpectedPayload()).isEqualTo(16 << 20);
    assertThat(messages.unexpectedEnvelopes()).isEqualTo(5000);
    assertThat(messages.receiverFirst()).isFalse();
  }

  @Test
  void keepsTheSettingsOfBoards() {
    Settings later =
        SettingsReader.read(SettingsFiles.parse(STORED.resolveSibling("settings-0.3.conf")));
    assertThat(later.limits().boards()).isEqualTo(5);
    assertThat(later.collectives().algorithms()).containsEntry("allreduce", "board");
  }

  @Test
  void keepsTheKeysThatCameLater() {
    Settings later =
        SettingsReader.read(SettingsFiles.parse(STORED.resolveSibling("settings-0.2.conf")));
    assertThat(later.messages().unexpectedTotal()).isEqualTo(40_000);
    assertThat(later.limits().allocatedMessage()).isEqualTo(64 << 20);
    assertThat(later.verbs())
        .isEqualTo(
            new Settings.Verbs(
                OptionalInt.of(160), 3, OptionalInt.of(0x8001), 20, 5, false, false));
    assertThat(later.silenceOn("verbs").toMillis()).isEqualTo(17_179);
  }

  @Test
  void keepsThePipeline() {
    Settings.Pipeline pipeline = settings.pipeline();

    assertThat(pipeline.firstChunk()).isEqualTo(8 << 10);
    assertThat(pipeline.growth()).isEqualTo(1.5);
    assertThat(pipeline.largestChunk()).isEqualTo(1 << 20);
    assertThat(pipeline.largestOnTcp()).isEqualTo(1 << 20);
    assertThat(pipeline.portWindow()).isEqualTo(384 << 10);
    assertThat(pipeline.slots()).isEqualTo(24);
    assertThat(pipeline.window()).isEqualTo(6);
  }

  @Test
  void dropsBlockFlagsAndNothingElse() {
    String key = "roundhouse.pipeline.block-flags";
    Config stored = SettingsFiles.parse(STORED).resolve();
    Config misspelt = ConfigFactory.parseString("roundhouse.pipeline.block-flag = on");

    assertThat(stored.hasPath(key)).isTrue();
    assertThat(SettingsReader.defaults().resolve().hasPath(key)).isFalse();
    assertThat(settings.pipeline())
        .isEqualTo(SettingsReader.read(stored.withoutPath(key)).pipeline());
    assertThatThrownBy(() -> SettingsReader.read(misspelt.withFallback(stored)))
        .hasMessageStartingWith("Unknown setting roundhouse.pipeline.block-flag ")
        .hasMessageNotContaining(key);
  }

  @Test
  void keepsTheAlgorithms() {
    assertThat(settings.collectives().degree()).hasValue(3);
    assertThat(settings.collectives().algorithms())
        .containsEntry("barrier", "dissemination")
        .containsEntry("broadcast", "scatter-allgather")
        .containsEntry("allreduce", "reduce-scatter-allgather")
        .containsEntry("reduce", "reduce-scatter-gather")
        .containsEntry("gather", "tree")
        .containsEntry("scatter", "linear")
        .containsEntry("gatherv", "linear")
        .containsEntry("scatterv", "linear")
        .containsEntry("allgather", "bruck")
        .containsEntry("allgatherv", "two-level")
        .containsEntry("alltoall", "granted")
        .containsEntry("alltoallv", "windowed")
        .containsEntry("alltoallw", "pairwise")
        .containsEntry("reduce-scatter", "recursive-halving")
        .containsEntry("reduce-scatter-block", "ring")
        .containsEntry("scan", "chain")
        .containsEntry("exclusive-scan", "recursive-doubling")
        .containsEntry("neighbour-allgather", "direct")
        .containsEntry("neighbour-allgatherv", "direct")
        .containsEntry("neighbour-alltoall", "direct")
        .containsEntry("neighbour-alltoallv", "direct")
        .containsEntry("neighbour-alltoallw", "direct");
  }

  @Test
  void keepsTheTimeoutsAndLimits() {
    Settings.Timeouts timeouts = settings.timeouts();

    assertThat(timeouts.start()).isEqualTo(Duration.ofMinutes(5));
    assertThat(timeouts.close()).isEqualTo(Duration.ofSeconds(20));
    assertThat(timeouts.unreachable()).isEqualTo(Duration.ofSeconds(45));
    assertThat(timeouts.stallReport()).isEqualTo(Duration.ofSeconds(15));
    assertThat(timeouts.operation()).contains(Duration.ofHours(1));
    assertThat(settings.limits().transfers()).isEqualTo(70_000);
    assertThat(settings.limits().collectives()).isEqualTo(900);
  }

  @Test
  void keepsTheSettingsOfSingleHosts() {
    for (String host : List.of("gpu7", "login1.example.org")) {
      Settings there = readOn(host);

      assertThat(there.transports()).containsExactly("verbs");
      assertThat(there.rails().exclude()).containsExactly("eth3");
      assertThat(there.progress().spin()).isEqualTo(Duration.ofMillis(2));
    }
  }

  private static Settings readOn(String host) {
    return SettingsReader.read(SettingsFiles.parse(STORED), host);
  }
}
