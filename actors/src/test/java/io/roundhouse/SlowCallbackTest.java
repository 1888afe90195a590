package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SlowCallbackTest {
  @Test
  void aCallbackThatHoldsTheLoopIsLoggedWithItsStack() {
    try (Logs logs = new Logs()) {
      Clusters.of(1, "progress.slow-callback = 1ms")
          .run(
              world -> {
                Request<Void> held =
                    world.receive(Buffer.empty(), 0, 0).thenRun(() -> logs.await("Logs.await"));
                var _ = world.send(Buffer.empty(), 0, 0);
                held.join();
              });
      assertThat(logs.toString()).containsOnlyOnce("A callback has held roundhouse-loop-0");
    }
  }
}
