package io.roundhouse.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigParseOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsReaderTest {

  @Test
  void readsEachSection() {
    Settings settings =
        read(
            """
            transports = [verbs, tcp]
            rails { "include" = ["mlx5_*"], exclude = ["10.0.0.0/8"] }
            progress { lend-threads = off, spin = 20us, slow-callback = 2s }
            messages { eager-limit = 0, ring-size = 1KiB, unexpected-payload = 8GiB, unexpected-envelopes = 7 }
            pipeline { first-chunk = 64, growth = 2.5, largest-chunk = 4KiB, slots = 4096, window = 3 }
            collectives.allreduce.algorithm = ring
            timeouts { start = 3m, close = 0, unreachable = 5s }
            """);

    assertThat(settings.transports()).containsExactly("verbs", "tcp");
    assertThat(settings.rails().include()).containsExactly("mlx5_*");
    assertThat(settings.rails().exclude()).containsExactly("10.0.0.0/8");
    assertThat(settings.progress())
        .isEqualTo(new Settings.Progress(false, Duration.ofNanos(20_000), Duration.ofSeconds(2)));
    assertThat(settings.messages())
        .isEqualTo(new Settings.Messages(0, 1024, true, true, 8L << 30, 7, 2_000_000, true));
    assertThat(settings.pipeline())
        .isEqualTo(new Settings.Pipeline(64, 2.5, 4096, 4096, 4096, 3, 96 << 10, 4 << 20));
    assertThat(settings.collectives().algorithms())
        .containsEntry("allreduce", "ring")
        .containsEntry("barrier", "auto");
    assertThat(settings.timeouts())
        .isEqualTo(
            new Settings.Timeouts(
                Duration.ofMinutes(3),
                Duration.ZERO,
                Duration.ofSeconds(5),
                Duration.ofSeconds(30),
                Optional.empty()));
  }

  @Test
  void findsTheDefaultsWithoutTheContextClassLoader() {
    Settings expected = SettingsReader.read(ConfigFactory.defaultReference());
    Thread thread = Thread.currentThread();
    ClassLoader original = thread.getContextClassLoader();
    thread.setContextClassLoader(ClassLoader.getPlatformClassLoader());
    try {
      assertThat(SettingsReader.read(ConfigFactory.empty())).isEqualTo(expected);
    } finally {
      thread.setContextClassLoader(original);
    }
  }

  @Test
  void resolvesSubstitutionsAgainstTheDefaults() {
    Settings settings = read("pipeline.window = ${roundhouse.pipeline.slots}");

    assertThat(settings.pipeline().window()).isEqualTo(settings.pipeline().slots());
    assertThatThrownBy(() -> read("pipeline.window = ${nowhere}"))
        .isInstanceOf(SettingsException.class)
        .hasMessageContainingAll("nowhere", "job.conf");
  }

  @Test
  void takesSystemPropertiesWhichAreAllStrings() {
    Properties properties = new Properties();
    properties.putAll(
        Map.of(
            "roundhouse.transports", "verbs, shm",
            "roundhouse.rails.include", "mlx5_{0,2}:1,10.0.0.0/8",
            "roundhouse.rails.exclude", "",
            "roundhouse.pipeline.window", "2",
            "roundhouse.progress.lend-threads", "off",
            "other.library", "ignored"));

    Settings settings = SettingsReader.read(ConfigFactory.parseProperties(properties));

    assertThat(settings.transports()).containsExactly("verbs", "shm");
    assertThat(settings.rails().include()).containsExactly("mlx5_{0,2}:1", "10.0.0.0/8");
    assertThat(settings.rails().exclude()).isEmpty();
    assertThat(settings.pipeline().window()).isEqualTo(2);
    assertThat(settings.progress().lendThreads()).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "transport = shm, transports",
    "pipeline.windw = 1, pipeline.window",
    "pipline.slots = 1, pipeline.slots",
    "messages.eagerLimit = 1, messages.eager-limit",
    "eager-limit = 1, messages.eager-limit",
    "messages.window = null, pipeline.window",
    "collectives.alreduce.algorithm = ring, collectives.allreduce.algorithm",
    "collective.allreduce.algorithm = ring, collectives.allreduce.algorithm"
  })
  void suggestsTheNearestKey(String line, String nearest) {
    assertThatThrownBy(() -> read(line))
        .isInstanceOf(SettingsException.class)
        .hasMessage(
            "Unknown setting roundhouse.%s (set in job.conf: 1). Did you mean roundhouse.%s?",
            line.substring(0, line.indexOf(' ')), nearest);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          transports | [] | one or more out of shm, verbs
          transports | ["smh"] | one or more out of shm, verbs
          transports | "shm,shm" | each at most once
          transports | 3 | a list
          rails | "mlx5_0" | a section
          rails.include | ["10.0.0.0/33"] | more than 32 bits
          rails.exclude | ["mlx5_[0"] | not a glob
          rails.skip | ["a b"] | contains a space
          rails.threading | "many" | one of auto, single, per-rail
          rails.policy | "ROUND_ROBIN" | one of adaptive, weighted, round-robin, per-rank
          rails.weights | [2] | a list such as
          rails.rules | "eth0" | a list such as
          rails.advertise | "10.0.0.1" | a section such as
          rails.advertise.eth0 | "node1" | an IP address
          rails.advertise.eth0 | "10.1" | an IP address
          rails.advertise.eth0 | "0.0.0.0" | an IP address
          rails.ports | "50100-50000" | any, or a range
          rails.ports | "0-10" | from 1 to 65535
          rails.ports | "1-65536" | from 1 to 65535
          rails.ports | "1-99999999999" | from 1 to 65535
          rails.silence | 0 | a duration from 1ms
          hosts | "a,b" | a list such as
          timeouts.unreachable | 0 | a duration from 1ms
          progress.lend-threads | "maybe" | on or off
          progress.spin | "-1ms" | a duration from 0ms
          timeouts.start | 0 | a duration from 1ms
          timeouts.start | "soon" | a duration
          timeouts.close | "999999999999d" | to 100d
          messages.eager-limit | -1 | a size from 0B to 16MiB
          messages.ring-size | "96KiB" | a power of two
          messages.ring-size | "4GiB" | to 1GiB
          messages.unexpected-payload | "99999EiB" | to 1TiB
          messages.unexpected-envelopes | 0 | a whole number from 1
          pipeline.largest-chunk | "2KiB" | from 4KiB
          pipeline.largest-chunk | 100001 | a multiple of 64
          pipeline.port-window | 0 | from 4KiB
          profile | [] | none, or the path
          pipeline.first-chunk | 63 | from 64B
          pipeline.growth | 0.5 | a number from 1
          pipeline.growth | "NaN" | a number from 1
          pipeline.slots | 4097 | from 1 to 4096
          pipeline.slots | 16.5 | a whole number
          pipeline.slots | null | a whole number
          pipeline.slots | {"a":1} | a whole number
          collectives.allreduce | "ring" | roundhouse.collectives.allreduce.algorithm
          collectives.barrier.algorithm | [] | the name of an algorithm
          """)
  void namesKeyValueOriginAndWhatIsAllowed(String key, String value, String allowed) {
    assertThatThrownBy(() -> read(key + " = " + value))
        .isInstanceOf(SettingsException.class)
        .hasMessageContainingAll("roundhouse." + key + " is " + value, "job.conf: 1", allowed);
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "[[1]]"})
  void everyKeyWithADefaultIsValidated(String value) {
    List<String> keys = KnownKeys.namesIn(ConfigFactory.defaultReference().getObject("roundhouse"));

    assertThat(keys)
        .isNotEmpty()
        .allSatisfy(
            key ->
                assertThatThrownBy(() -> read(key + " = " + value))
                    .isInstanceOf(SettingsException.class)
                    .hasMessageContaining("roundhouse." + key + " is " + value));
  }

  @Test
  void refusesAFirstChunkAboveTheLargest() {
    assertThatThrownBy(() -> read("pipeline { first-chunk = 16KiB, largest-chunk = 8KiB }"))
        .hasMessageContaining("at most largest-chunk");
  }

  @Test
  void sharesWhatRanksMustAgreeOnHoweverItIsSpelt() {
    Config defaults = ConfigFactory.defaultReference().withOnlyPath("roundhouse");
    Map<String, String> shared = read("messages.eager-limit = 4KiB").shared();

    assertThat(shared.keySet())
        .containsExactlyElementsOf(
            defaults.entrySet().stream()
                .map(Map.Entry::getKey)
                .filter(
                    key ->
                        key.matches(
                            "roundhouse.(messages.(?!receiver).*|collectives.*|remote.*|profile|.*port-window|.*largest-chunk)"))
                .sorted()
                .toList());
    assertThat(shared)
        .containsEntry("roundhouse.messages.eager-limit", "4096")
        .isEqualTo(read("messages.eager-limit = 4096, pipeline.window = 1").shared());
  }

  @Test
  void anExplicitLargestChunkDisagreesWithAutoSinceTcpSlotsDiffer() {
    var explicit = ConfigFactory.parseString("roundhouse.pipeline.largest-chunk = 128KiB");
    assertThat(SettingsReader.read(explicit).shared())
        .containsEntry("roundhouse.pipeline.largest-chunk", "131072");
    assertThat(SettingsReader.read(ConfigFactory.empty()).shared())
        .containsEntry("roundhouse.pipeline.largest-chunk", "131072 (1048576 on TCP)");
  }

  static Settings read(String body) {
    return read(body, "node1");
  }

  static Settings read(String body, String host) {
    ConfigParseOptions options = ConfigParseOptions.defaults().setOriginDescription("job.conf");
    return SettingsReader.read(
        ConfigFactory.parseString("roundhouse { " + body + " }", options), host);
  }

  @Test
  void aSettingThatIsNotSetFollowsTheOneThatItDependsOn() {
    assertThat(read("messages.eager-limit = 16KiB").messages().ringSize()).isEqualTo(128 << 10);
    assertThat(read("pipeline.window = 33").pipeline().slots()).isEqualTo(33);
    assertThat(read("pipeline.slots = 2").pipeline().window()).isEqualTo(2);
    assertThatThrownBy(() -> read("messages { eager-limit = 16KiB, ring-size = 64KiB }"))
        .hasMessageContaining("at least 4 * (eager-limit + 256)");
    assertThatThrownBy(() -> read("pipeline { window = 33, slots = 32 }"))
        .hasMessageContaining("at most slots");
  }
}
