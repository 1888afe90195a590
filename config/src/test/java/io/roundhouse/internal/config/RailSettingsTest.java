package io.roundhouse.internal.config;

import static io.roundhouse.internal.config.SettingsReaderTest.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.config.Settings.Rails;
import io.roundhouse.internal.config.Settings.Rails.Policy;
import io.roundhouse.internal.config.Settings.Rails.SizeRule;
import io.roundhouse.internal.config.Settings.Rails.Threading;
import io.roundhouse.internal.config.Settings.Rails.Weight;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RailSettingsTest {

  @Test
  void readsEveryKey() {
    Settings settings =
        read(
            """
            rails {
              skip = [x], threading = per-rail, policy = per-rank, ports = 50000-50100, silence = 2s
              weights = [{ match = "ib*", weight = 2.5 }, { match = [a, b], weight = 3 }]
              rules = [{ up-to = 64KiB, rails = [eth0] }, { policy = round-robin }]
              advertise { eth0.100 = 192.0.2.7, "mlx5_0:1" = "2001:db8::7" }
            }
            """);

    assertThat(settings.rails())
        .isEqualTo(
            new Rails(
                List.of(),
                List.of(),
                List.of("x"),
                Threading.PER_RAIL,
                Policy.PER_RANK,
                List.of(new Weight("ib*", 2.5), new Weight("a", 3), new Weight("b", 3)),
                List.of(
                    new SizeRule(65536, List.of("eth0"), Optional.empty()),
                    new SizeRule(Long.MAX_VALUE, List.of(), Optional.of(Policy.ROUND_ROBIN))),
                Map.of(
                    "eth0.100", InetAddress.ofLiteral("192.0.2.7"),
                    "mlx5_0:1", InetAddress.ofLiteral("2001:db8::7")),
                50000,
                50100,
                Duration.ofSeconds(2)));
  }

  @Test
  void takesListsByIndexAsSystemPropertiesGiveThem() {
    Rails rails = read("rails.weights.0 { match = eth0, weight = \"2\" }").rails();

    assertThat(rails.weights()).containsExactly(new Weight("eth0", 2));
    assertThat(List.of(rails.firstPort(), rails.lastPort())).containsOnly(0);
  }

  @ParameterizedTest
  @CsvSource({
    "cpu1, ADAPTIVE, SINGLE",
    "gpu1, WEIGHTED, PER_RAIL",
    "GPU7.example.org, PER_RANK, PER_RAIL",
    "cpu1.lab.example.org, PER_RANK, SINGLE"
  })
  void laterHostEntriesWin(String host, Policy policy, Threading threading) {
    String body =
        """
        rails { threading = single, silence = 3s }
        hosts = [
          { match = "gpu?", rails { policy = weighted, threading = per-rail } }
          { match = [gpu7, "*.lab.example.org"], rails.policy = per-rank, progress {} }
        ]
        """;
    Rails rails = read(body, host).rails();

    assertThat(rails.policy()).isEqualTo(policy);
    assertThat(rails.threading()).isEqualTo(threading);
    assertThat(rails.silence()).hasSeconds(3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          rails.rules = [{ upto = 1 }] | Did you mean roundhouse.rails.rules[0].up-to?
          rails.rules = [{ up-to = 2 }, { up-to = 2 }] | larger messages than the rule before
          rails.rules = [{ rails = [a] }, { up-to = 2 }] | only the last may leave out up-to
          rails.rules = [{ policy = best }] | roundhouse.rails.rules[0].policy is "best"
          rails.rules = [{ rails = ["a["] }] | not a glob
          rails.weights = [{ match = a, wieght = 1 }] | Did you mean roundhouse.rails.weights[0].weight?
          rails.weights = [{ weight = 1 }] | with the key match
          rails.weights = [{ match = a, weight = 0 }] | above 0
          hosts = [{ match = b, rails.polcy = x }] | Did you mean roundhouse.hosts[0].rails.policy?
          hosts = [{ match = b, rails.rules = [{ rail = a }] }] | Did you mean roundhouse.rails.rules[0].rails?
          hosts = [{ match = b, progress.spin = long }] | a duration
          hosts = [{ match = b, pipeline.window = 1 }] | set for all hosts
          hosts = [{ transports = [shm] }] | with the key match
          hosts = [{ match = "b[" }] | globs over a host's name
          """)
  void refusesMistakesInsideListsOnEveryHost(String line, String complaint) {
    assertThatThrownBy(() -> read(line, "a"))
        .isInstanceOf(SettingsException.class)
        .hasMessageContainingAll(complaint, "job.conf: 1");
  }
}
