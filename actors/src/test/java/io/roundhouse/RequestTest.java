package io.roundhouse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RequestTest {
  private static final int STEPS = 100_000;

  @Test
  void longLoopsOfStagesDoNotOverflowTheStack() {
    Clusters.of(2)
        .run(
            world -> {
              Supplier<Request<Void>> finishedAtOnce =
                  () -> world.send(Buffer.empty(), Communicator.NO_RANK, 0);
              assertThat(loop(finishedAtOnce, 0).join()).isEqualTo(STEPS);
              assertThat(loop(() -> Request.all(List.of()), 0).join()).isEqualTo(STEPS);
              assertThat(loop(world::barrier, 0).join()).isEqualTo(STEPS);

              Request<Status> gate = world.receive(Buffer.empty(), world.rank(), 0);
              Request<Integer> chain = gate.thenApply(status -> 0);
              for (int i = 0; i < STEPS; i++) {
                chain = chain.thenCompose(n -> finishedAtOnce.get().thenApply(sent -> n + 1));
              }
              var _ = world.send(Buffer.empty(), world.rank(), 0);
              assertThat(chain.join()).isEqualTo(STEPS);
            });
  }

  private static Request<Integer> loop(Supplier<Request<Void>> step, int done) {
    return step.get().thenCompose(nothing -> next(step, done + 1));
  }

  private static CompletionStage<Integer> next(Supplier<Request<Void>> step, int done) {
    return done == STEPS ? CompletableFuture.completedStage(done) : loop(step, done);
  }

  @Test
  void aChainOfLocalOperationsDoesNotKeepMessagesOut() {
    Clusters.of(2)
        .run(
            world -> {
              Communicator alone = world.split(world.rank(), 0).join();
              if (world.rank() == 1) {
                world.receive(Buffer.empty(), 0, 0).join();
                world.send(Buffer.empty(), 0, 0).join();
                return;
              }
              Request<Status> reply = world.receive(Buffer.empty(), 1, 0);
              Request<Status> gate = alone.receive(Buffer.empty(), 0, 0);
              Request<Status> chain =
                  gate.thenCompose(
                      status -> {
                        var _ = world.send(Buffer.empty(), 1, 0);
                        return barriersUntil(alone, reply);
                      });
              var _ = alone.send(Buffer.empty(), 0, 0);
              assertThat(chain.toCompletableFuture().get().source()).isEqualTo(1);
            });
  }

  private static Request<Status> barriersUntil(Communicator alone, Request<Status> reply) {
    return reply.isDone()
        ? reply
        : alone.barrier().thenCompose(nothing -> barriersUntil(alone, reply));
  }

  @Test
  void callbacksRunOnTheLoopsOwnThreadWhereJoinThrows() {
    Clusters.of(1)
        .run(
            world -> {
              Request<Status> gate = world.receive(Buffer.empty(), 0, 0);
              Request<Status> never = world.receive(Buffer.empty(), 0, 1);
              Request<String> thread = gate.thenApply(status -> Thread.currentThread().getName());
              Request<Status> blocked = gate.thenApply(status -> never.join());
              world.send(Buffer.empty(), 0, 0).join();
              assertThat(thread.join()).startsWith("roundhouse-loop");
              assertThatThrownBy(blocked::join)
                  .isInstanceOf(IllegalStateException.class)
                  .hasMessageContaining("thenCompose");
            });
  }

  @Test
  void failuresPassDownAChainAndAllWaitsForEveryPart() {
    Clusters.of(1)
        .run(
            world -> {
              Request<Status> failing = world.receive(Buffer.empty(), 0, 0);
              Request<Status> slow = world.receive(Buffer.empty(), 0, 1);
              Request<Void> both = Request.all(List.of(failing, slow));
              Request<Integer> chained = failing.thenApply(Status::tag);
              failing.cancel();
              assertThatThrownBy(chained::join).isInstanceOf(CancelledException.class);
              assertThat(chained.exceptionally(failure -> -1).join()).isEqualTo(-1);
              assertThat(both.isDone()).isFalse();
              slow.toCompletableFuture().complete(null);
              assertThat(slow.isDone()).isFalse();
              var _ = world.send(Buffer.empty(), 0, 1);
              assertThatThrownBy(both::join).isInstanceOf(CancelledException.class);
            });
  }

  @ParameterizedTest
  @ValueSource(strings = {"on", "off"})
  void anInterruptEndsTheWaitButNotTheOperation(String lending) {
    Clusters.of(1, "progress { spin = 1s, lend-threads = " + lending + " }")
        .run(
            world -> {
              Thread waiter = Thread.currentThread();
              for (int i = 0; i < 20; i++) {
                Request<Status> pending = world.receive(Buffer.empty(), 0, i);
                Thread.ofPlatform().start(waiter::interrupt);
                assertThatThrownBy(pending::join).isInstanceOf(WaitInterruptedException.class);
                assertThat(Thread.interrupted()).isTrue();
                var _ = world.send(Buffer.empty(), 0, i);
                assertThat(pending.join().tag()).isEqualTo(i);
              }
            });
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void manyThreadsShareOneCommunicator(boolean virtual) {
    Clusters.of(2)
        .run(
            world -> {
              List<Callable<Integer>> talkers = new ArrayList<>();
              for (int thread = 0; thread < 6; thread++) {
                int tag = thread;
                talkers.add(() -> countTogether(world, tag));
              }
              try (ExecutorService threads =
                  virtual
                      ? Executors.newVirtualThreadPerTaskExecutor()
                      : Executors.newCachedThreadPool()) {
                for (Future<Integer> result : threads.invokeAll(talkers)) {
                  assertThat(result.get()).isEqualTo(500);
                }
              }
            });
  }

  private static int countTogether(Communicator world, int tag) {
    int[] counter = {0};
    for (int i = 0; i < 500; i++) {
      world.send(Buffer.of(new int[] {counter[0] + 1}), 1 - world.rank(), tag).join();
      world.receive(Buffer.of(counter), 1 - world.rank(), tag).join();
    }
    return counter[0];
  }
}
