package io.roundhouse.internal.loop;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RunQueueTest {
  @Test
  void aTaskThatThrowsIsAFaultOfTheRank() {
    List<Throwable> faults = new ArrayList<>();
    RunQueue queue = new RunQueue(faults::add);
    IllegalStateException fault = new IllegalStateException("a fault");
    Runnable task =
        () -> {
          throw fault;
        };
    queue.add(null, task);
    queue.run(1);
    assertThat(faults).containsExactly(fault);
    assertThat(queue.isBroken()).isTrue();
  }
}
