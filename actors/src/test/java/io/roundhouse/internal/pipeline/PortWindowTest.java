package io.roundhouse.internal.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import org.agrona.concurrent.CachedNanoClock;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PortWindowTest {
  @ParameterizedTest
  @CsvSource({
    "1000000, 4000000, 100000",
    "100000, 4000000, 160000",
    "1000, 4000000, 4000000",
    "1000, 100000, 100000"
  })
  void addsWhatThePortCarriesInARoundTripAndAMillisecond(
      long nanosPerChunk, int most, int expected) {
    CachedNanoClock clock = new CachedNanoClock();
    PortWindow window = new PortWindow(100_000, most, clock);
    for (int chunk = 0; chunk < 200; chunk++) {
      window.onStarted(10_000, nanosPerChunk);
      clock.advance(nanosPerChunk);
      window.onEnded(10_000);
      // Idle time is no sign of a slow port.
      clock.advance(1_000_000_000);
    }
    assertThat(window.bytes(1)).isBetween(expected - 1L, expected + 1L);
    assertThat(window.bytes(3)).isEqualTo(window.bytes(1) + 200_000);
  }
}
