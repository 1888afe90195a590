package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Requests that are built from requests, at any depth, and the errors that they throw. */
class StagesTest {
  private static final int DEPTH = 30_000;

  static Stream<Named<UnaryOperator<Request<?>>>> combinators() {
    Request<Void> done = Request.all(List.of());
    return Stream.of(
        Named.of("all", last -> Request.all(List.of(last, done))),
        Named.of("thenRun", last -> last.thenRun(() -> {})),
        Named.of("all and thenRun", last -> Request.all(List.of(last.thenRun(() -> {})))),
        Named.of("without a loop", last -> Request.all(List.of(done.runAfterBoth(last, () -> {})))),
        Named.of("thenCompose", last -> done.thenCompose(_ -> last.thenRun(() -> {}))));
  }

  @ParameterizedTest
  @MethodSource("combinators")
  void anyDepthEnds(UnaryOperator<Request<?>> wrap) {
    Clusters.of(1)
        .withTimeout(Duration.ofSeconds(30))
        .run(
            world -> {
              Request<?> outermost = world.receive(Buffer.empty(), 0, 0);
              for (int i = 0; i < DEPTH; i++) {
                outermost = wrap.apply(outermost);
              }
              var _ = world.send(Buffer.empty(), 0, 0);
              outermost.join();
              assertThat(world.allreduce(1, Reduction.SUM).join()).isOne();
            });
  }

  @Test
  void aJoinInAPoolLetsThePoolRunTheTaskThatItWaitsFor() {
    Clusters.of(1)
        .withTimeout(Duration.ofSeconds(30))
        .run(
            world -> {
              ForkJoinPool pool = new ForkJoinPool(1);
              try {
                CountDownLatch running = new CountDownLatch(1);
                Request<Status> received =
                    world
                        .barrier()
                        .thenApplyAsync(
                            _ -> {
                              running.countDown();
                              return world.receive(Buffer.empty(), 0, 7).join();
                            },
                            pool);
                running.await();
                pool.execute(
                    () -> {
                      var _ = world.send(Buffer.empty(), 0, 7);
                    });
                assertThat(received.join().tag()).isEqualTo(7);
              } finally {
                pool.shutdownNow();
              }
            });
  }

  @Test
  void joinThrowsWithItsCallersStack() {
    Clusters.of(1, "progress.lend-threads = off")
        .run(
            world -> {
              Request<Status> cancelled = world.receive(Buffer.empty(), 0, 0);
              cancelled.cancel();
              Throwable thrown = catchThrowable(cancelled::join);
              assertThat(thrown).isInstanceOf(CancelledException.class);
              assertThat(thrown.getStackTrace())
                  .anyMatch(frame -> frame.getClassName().equals(StagesTest.class.getName()));
            });
  }
}
