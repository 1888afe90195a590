package io.roundhouse.internal.loop;

import static org.assertj.core.api.Assertions.assertThat;

import org.agrona.concurrent.CachedNanoClock;
import org.junit.jupiter.api.Test;

class JoinHabitTest {
  private final CachedNanoClock clock = new CachedNanoClock();
  private final JoinHabit habit = new JoinHabit(clock);

  private boolean startAndJoinAfter(long nanos) {
    boolean guess = habit.onLargeStarted();
    clock.advance(nanos);
    habit.onJoin();
    return guess;
  }

  @Test
  void guessesWhatTheApplicationDidLast() {
    assertThat(startAndJoinAfter(1_000)).isFalse();
    clock.advance(10_000_000);
    assertThat(startAndJoinAfter(10_000_000)).isFalse();
    assertThat(startAndJoinAfter(1_000)).isTrue();
    assertThat(startAndJoinAfter(1_000)).isFalse();
  }

  @Test
  void anOperationThatEndedWithoutAWaitCountsAsOverlapped() {
    habit.onLargeStarted();
    assertThat(habit.onLargeStarted()).isFalse();
    clock.advance(10_000_000);
    assertThat(habit.onLargeStarted()).isTrue();
  }
}
