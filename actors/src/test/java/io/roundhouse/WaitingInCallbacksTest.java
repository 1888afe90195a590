package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class WaitingInCallbacksTest {
  private interface Waiting {
    void on(Request<?> pending) throws Exception;
  }

  @Test
  void everyWayOfWaitingThrows() {
    List<Waiting> ways =
        List.of(
            Request::join,
            pending -> assertThat(pending.await(Duration.ofDays(1))).isTrue(),
            pending -> pending.toCompletableFuture().join(),
            pending -> pending.toCompletableFuture().get(),
            pending -> pending.toCompletableFuture().thenRun(() -> {}).get(1, TimeUnit.DAYS),
            pending -> pending.thenRun(() -> {}).toCompletableFuture().join(),
            pending -> Request.all(List.of()).thenCompose(_ -> pending).join());
    Clusters.of(1)
        .run(
            world -> {
              Request<?> pending = world.receive(0, 1);
              for (Waiting way : ways) {
                Request<Throwable> thrown =
                    world.receive(0, 0).thenApply(_ -> catchThrowable(() -> way.on(pending)));
                world.send(Buffer.empty(), 0, 0).join();
                assertThat(thrown.join())
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("thenCompose");
              }
              pending.cancel();
            });
  }
}
