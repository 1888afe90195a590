package io.roundhouse.internal.transport.tcp;

import static org.assertj.core.api.Assertions.assertThat;

import org.agrona.concurrent.CachedNanoClock;
import org.junit.jupiter.api.Test;

class BurstsTest {
  private final CachedNanoClock clock = new CachedNanoClock();
  private final Bursts bursts = new Bursts(clock);

  private boolean waitsAfter(long nanos, int unwrittenBytes) {
    clock.advance(nanos);
    return bursts.mayWait(unwrittenBytes);
  }

  @Test
  void onlyCloseAndShortFramesWait() {
    bursts.onWritten();
    assertThat(waitsAfter(100, 64)).isTrue();
    assertThat(waitsAfter(100, Bursts.MOST_BYTES)).isFalse();
    assertThat(waitsAfter(Bursts.GAP_NANOS, 64)).isFalse();
  }

  @Test
  void aSteadyStreamIsWrittenInTime() {
    bursts.onWritten();
    int waited = 0;
    while (waitsAfter(1000, 64)) {
      waited++;
    }
    assertThat(waited * 1000L).isEqualTo(Bursts.LONGEST_WAIT_NANOS);
  }

  @Test
  void aProgramThatComputesAfterItsBurstsIsSeldomDelayed() {
    int steps = 100_000;
    int late = 0;
    for (int step = 0; step < steps; step++) {
      bursts.onWritten();
      late += waitsAfter(100, 64) ? 1 : 0;
      clock.advance(500_000);
      bursts.onFlushing();
    }
    assertThat(late).isBetween(1, steps / 90);
  }
}
