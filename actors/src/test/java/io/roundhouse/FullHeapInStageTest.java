package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.roundhouse.internal.request.Promise;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class FullHeapInStageTest {
  @Test
  void itWakesTheWaitersAndFailsTheRank() {
    Clusters.of(1, "")
        .run(
            world -> {
              CompletableFuture<Void> gate = new CompletableFuture<>();
              Request<Void> barrier = world.barrier();
              barrier.join();
              Promise<Void> stage = (Promise<Void>) barrier.thenCompose(_ -> gate);
              AtomicBoolean thrown = new AtomicBoolean();
              AtomicBoolean woken = new AtomicBoolean();
              stage.whenEnded(
                  () -> {
                    if (!thrown.getAndSet(true)) {
                      throw new OutOfMemoryError("Java heap space");
                    }
                  });
              stage.whenEnded(() -> woken.set(true));
              Request<Status> pending = world.receive(Buffer.empty(), 0, 0);
              gate.complete(null);
              assertThat(woken).isTrue();
              assertThatThrownBy(pending::join).hasMessageContaining("heap");
            });
  }
}
