package io.roundhouse.internal.transport.verbs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SendSlotsTest {
  @ParameterizedTest
  @ValueSource(ints = {4, 5, 26, 128})
  void aNearlyFullQueueAlwaysHasACompletionComing(int depth) {
    SendSlots queue = new SendSlots(depth);
    SplittableRandom random = new SplittableRandom(depth);
    Deque<Long> coming = new ArrayDeque<>();
    long freed = 0;
    for (int step = 0; step < 5_000; step++) {
      if (queue.free() > 0 && queue.take()) {
        coming.add(queue.lastId());
      }
      assertThat(queue.free() >= SendSlots.mostAwaited(depth) || !coming.isEmpty()).isTrue();
      if (!coming.isEmpty() && random.nextInt(depth / 2) == 0) {
        freed = coming.remove();
        queue.complete(freed);
      }
      assertThat(depth - queue.free()).isEqualTo(queue.lastId() - freed);
    }
  }

  @Test
  void signalsEachQuarterAndRefusesToOverflow() {
    SendSlots queue = new SendSlots(128);
    for (int id = 1; id <= 128; id++) {
      assertThat(queue.take()).isEqualTo(id % 32 == 0);
    }
    assertThatThrownBy(queue::take).hasMessageContaining("overflows");
  }

  @Test
  void aReadIsSignalledOutOfTurnAndStartsTheNextQuarter() {
    SendSlots queue = new SendSlots(16);
    queue.take();
    queue.takeSignalled();
    queue.complete(2);
    assertThat(queue.free()).isEqualTo(16);
    for (int id = 3; id <= 6; id++) {
      assertThat(queue.take()).isEqualTo(id == 6);
    }
  }

  @Test
  void refusesACompletionThatIsNotOutstanding() {
    SendSlots queue = new SendSlots(8);
    queue.take();
    assertThatThrownBy(() -> queue.complete(1)).isInstanceOf(IllegalStateException.class);
    queue.take();
    queue.complete(2);
    assertThatThrownBy(() -> queue.complete(2)).isInstanceOf(IllegalStateException.class);
  }
}
