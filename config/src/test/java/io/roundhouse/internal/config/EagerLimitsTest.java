package io.roundhouse.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EagerLimitsTest {
  private static final Settings.Messages USUAL =
      SettingsReader.read(ConfigFactory.load()).messages();

  @ParameterizedTest
  @CsvSource({
    "tcp, 2, 4096, 8",
    "tcp, 4, 4096, 8",
    "tcp, 5, 2048, 8",
    "tcp, 64, 256, 8",
    "tcp, 256, 64, 8",
    "tcp, 100000, 64, 8",
    "shm, 32, 256, 60",
    "shm, 33, 64, 8",
    "verbs, 2, 64, 8"
  })
  void ringsShrinkAsTheJobGrows(String transport, int ranks, int ringKib, int assuredKib) {
    EagerLimits limits = USUAL.on(transport, ranks);
    assertThat(limits.ringSize()).isEqualTo(ringKib << 10);
    assertThat(limits.assured()).isEqualTo(assuredKib << 10);
    assertThat(limits.most()).isBetween(limits.assured(), limits.ringSize() / 4);
  }

  @Test
  void aLongerRoundTripRaisesTheLimitAndSeveralRailsLowerIt() {
    EagerLimits tcp = USUAL.on("tcp", 2);
    assertThat(tcp.after(5_000, 0)).isEqualTo(480_000);
    assertThat(tcp.after(30_000, 0)).isEqualTo(880_000);
    assertThat(tcp.after(1_000_000, 0)).isEqualTo(tcp.most());
    assertThat(tcp.after(5_000, 4)).isEqualTo(tcp.assured());
  }
}
