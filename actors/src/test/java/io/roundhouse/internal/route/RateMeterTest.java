package io.roundhouse.internal.route;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RateMeterTest {
  private final RateMeter meter = new RateMeter();

  @Test
  void onlyBusyTimeCountsAndThatOnlyOnce() {
    for (long start : new long[] {0, 1_000_000}) {
      meter.onAsked(2000, start);
      meter.onAsked(2000, start);
      meter.onDelivered(2000, start + 1000);
      meter.onDelivered(2000, start + 2000);
    }
    assertThat(meter.bytesPerNano()).isBetween(1.999, 2.001);
    assertThat(meter.bytesInFlight()).isZero();
  }

  @Test
  void theRateFollowsRecentChunks() {
    long now = 0;
    for (int chunk = 0; chunk < 400; chunk++) {
      meter.onAsked(1000, now);
      now += chunk < 300 ? 100 : 1000;
      meter.onDelivered(1000, now);
    }
    assertThat(meter.bytesPerNano()).isBetween(1.0, 1.05);
    meter.forget();
    assertThat(meter.bytesIn(1000)).isZero();
  }
}
