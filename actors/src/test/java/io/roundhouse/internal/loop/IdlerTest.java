package io.roundhouse.internal.loop;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.agrona.concurrent.CachedNanoClock;
import org.junit.jupiter.api.Test;

class IdlerTest {
  private static final long MICROSECOND = 1_000;
  private static final long MILLISECOND = 1_000_000;

  private final CachedNanoClock clock = new CachedNanoClock();
  private long yieldNanos = MICROSECOND;
  private int yields;

  private Idler idler(long limitNanos, boolean coreForLoop, boolean coreBesideApplication) {
    Idler idler =
        new Idler(
            Duration.ofNanos(limitNanos),
            coreForLoop,
            coreBesideApplication,
            clock,
            () -> {
              yields++;
              clock.advance(yieldNanos);
            });
    idler.reset();
    return idler;
  }

  /** One idle turn of a lent thread. */
  private static boolean pause(Idler idler) {
    return idler.spin() || idler.pause(true, false);
  }

  /** Returns for how long it waited. */
  private long waitOut(Idler idler) {
    long start = clock.nanoTime();
    while (pause(idler)) {
      clock.advance(10);
    }
    return clock.nanoTime() - start;
  }

  @Test
  void spinsThenYieldsThenGivesUp() {
    Idler idler = idler(MILLISECOND, true, true);
    while (yields == 0) {
      assertThat(pause(idler)).isTrue();
      clock.advance(10);
    }
    assertThat(clock.nanoTime()).isBetween(50 * MICROSECOND, 55 * MICROSECOND);
    waitOut(idler);
    assertThat(clock.nanoTime()).isBetween(MILLISECOND, MILLISECOND + 5 * MICROSECOND);
    assertThat(pause(idler)).isFalse();
    idler.reset();
    assertThat(waitOut(idler)).isBetween(MILLISECOND, MILLISECOND + 5 * MICROSECOND);
  }

  @Test
  void neverSpinsWhereLoopsOutnumberCores() {
    assertThat(pause(idler(MILLISECOND, false, false))).isTrue();
    assertThat(yields).isOne();
  }

  @Test
  void inACrowdOnlyTheStartOfALongWaitYields() {
    Idler idler = idler(MILLISECOND, false, false);
    idler.onJoin();
    assertThat(waitOut(idler)).isBetween(4 * MILLISECOND, 5 * MILLISECOND);
    idler.reset();
    assertThat(waitOut(idler)).isZero();
    idler.onJoin();
    assertThat(pause(idler)).isTrue();
  }

  @Test
  void leavesASharedCoreToAnApplicationThatComputes() {
    assertThat(idler(MILLISECOND, true, false).pause(false, false)).isFalse();
    assertThat(idler(MILLISECOND, true, false).pause(false, true)).isTrue();
  }

  @Test
  void yieldsAtOnceAfterAYieldHasLetAnotherThreadRun() {
    Idler idler = idler(MILLISECOND, true, true);
    yieldNanos = 20 * MICROSECOND;
    waitOut(idler);
    idler.reset();
    yields = 0;
    pause(idler);
    assertThat(yields).isOne();
  }

  @Test
  void waitsLongerWhileBusyThreadsTakeTheCore() {
    Idler idler = idler(100 * MICROSECOND, true, true);
    yieldNanos = 3 * MILLISECOND;
    while (yields == 0) {
      pause(idler);
      clock.advance(10);
    }
    yieldNanos = MICROSECOND;
    assertThat(idler.isContended()).isTrue();
    assertThat(waitOut(idler)).isBetween(9 * MILLISECOND, 10 * MILLISECOND);

    clock.advance(50 * MILLISECOND);
    idler.reset();
    assertThat(idler.isContended()).isFalse();
    assertThat(waitOut(idler)).isLessThan(110 * MICROSECOND);
  }
}
