package io.roundhouse.internal.loop;

import static org.assertj.core.api.Assertions.assertThat;

import io.roundhouse.internal.request.Promise;
import io.roundhouse.internal.request.Requests;
import io.roundhouse.internal.transport.os.EpollSleeper;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class EventLoopTest {
  private static final class Done extends CompletableFuture<Thread> {
    void here() {
      complete(Thread.currentThread());
    }
  }

  private static final class Runner extends LoopActor<Runnable> {
    Runner(Consumer<Throwable> faults) {
      super(faults);
    }

    @Override
    public void onMessage(Runnable task) {
      task.run();
    }
  }

  private final List<Throwable> faults = new CopyOnWriteArrayList<>();
  private final EventLoop loop =
      new EventLoop(
          "own",
          0,
          true,
          new Idler(Duration.ZERO, false, false, System::nanoTime, () -> {}),
          new EpollSleeper(),
          faults::add);
  private final LoopRef<Runnable> actor = new LoopRef<>(loop);

  @BeforeEach
  void listen() {
    Runner runner = new Runner(faults::add);
    runner.listen(actor, runner);
  }

  @AfterEach
  void close() {
    loop.close();
  }

  private void submit(Runnable operation) {
    loop.submit(actor, operation, 0);
  }

  /** Waits as for a request, and so may run the loop. */
  private void await(Done done) {
    Promise<Void> request = new Promise<>(new Requests(loop));
    var _ = done.thenRun(() -> request.succeed(null));
    request.join();
  }

  @Test
  void whatAPollFindsStaysBehindTheMessageOfAnotherThreadThatCausedIt() {
    List<String> order = new ArrayList<>();
    assertThat(loop.enter()).isTrue();
    CompletableFuture.runAsync(
            () -> actor.tell(() -> order.add("offer")), task -> new Thread(task).start())
        .join();
    actor.tell(() -> order.add("grant"));
    loop.leave();
    assertThat(order).containsExactly("offer", "grant");
  }

  @Test
  void aThreadThatWaitsRunsDeferredWorkItselfAndThenLetsGo() {
    Done done = new Done();
    submit(() -> loop.defer(done::here));
    await(done);
    assertThat(done).isCompletedWithValue(Thread.currentThread());
    assertThat(loop.isOwner()).isFalse();
  }

  @Test
  void aCallerRunsItsOperationAndWhatFollowsFromIt() {
    Done done = new Done();
    submit(() -> actor.tell(done::here));
    assertThat(done).isCompletedWithValue(Thread.currentThread());
    assertThat(loop.isOwner()).isFalse();
  }

  @Test
  void deferredWorkNeverRunsInsideTheCallAndEndsWithoutTheCaller() {
    Done done = new Done();
    submit(() -> loop.defer(done::here));
    assertThat(done).isNotDone();
    loop.start();
    assertThat(done.join().getName()).isEqualTo("own");
  }

  @Test
  void aCallLeavesAnEndlessChainOfMessagesToTheOwnThread() {
    AtomicBoolean stop = new AtomicBoolean();
    Done done = new Done();
    submit(
        new Runnable() {
          @Override
          public void run() {
            actor.tell(stop.get() ? done::here : this);
          }
        });
    stop.set(true);
    loop.start();
    assertThat(done.join().getName()).isEqualTo("own");
  }

  @Test
  void aPostponedTaskRunsBeforeTheLoopSleeps() {
    Done done = new Done();
    submit(() -> loop.postpone(done::here, Duration.ofDays(1).toNanos()));
    assertThat(done).isNotDone();
    loop.start();
    assertThat(done.join().getName()).isEqualTo("own");
  }

  @Test
  void aPostponedTaskRunsWhenItIsDueAlthoughTheLoopStaysBusy() {
    Done due = new Done();
    Done later = new Done();
    CompletableFuture<Boolean> laterHadRun = new CompletableFuture<>();
    submit(
        () -> {
          loop.postpone(later::here, Duration.ofDays(1).toNanos());
          loop.postpone(due::here, 1_000_000);
          actor.tell(
              new Runnable() {
                @Override
                public void run() {
                  if (due.isDone()) {
                    laterHadRun.complete(later.isDone());
                  } else {
                    actor.tell(this);
                  }
                }
              });
        });
    loop.start();
    assertThat(laterHadRun.join()).isFalse();
  }

  @Test
  void callbacksRunOnlyOnTheOwnThread() {
    loop.start();
    Done done = new Done();
    submit(() -> loop.runCallback(done::here));
    await(done);
    assertThat(done.join().getName()).isEqualTo("own");
  }

  @Test
  void aVirtualThreadIsNeverLent() throws Exception {
    loop.start();
    Done done = new Done();
    Thread.ofVirtual().start(() -> submit(done::here)).join();
    assertThat(done.join().getName()).isEqualTo("own");
  }

  @Test
  void aMessageWakesASleepingLoop() {
    loop.start();
    while (!loop.isAsleep()) {
      Thread.onSpinWait();
    }
    Done done = new Done();
    actor.tell(done::here);
    assertThat(done.join().getName()).isEqualTo("own");
  }

  @Test
  void messagesKeepTheirOrderWhoeverRunsThem() {
    loop.start();
    List<Integer> seen = new ArrayList<>();
    for (int i = 0; i < 10_000; i++) {
      int number = i;
      if (i % 3 == 0) {
        actor.tell(() -> seen.add(number));
      } else {
        submit(() -> seen.add(number));
      }
    }
    Done done = new Done();
    actor.tell(done::here);
    await(done);
    assertThat(seen).hasSize(10_000).isSorted();
  }

  @Test
  void anActorThatThrowsReportsItAndTakesNoMoreMessages() {
    Error thrown = new StackOverflowError();
    Done done = new Done();
    submit(
        () -> {
          throw thrown;
        });
    submit(done::here);
    assertThat(faults).containsExactly(thrown);
    assertThat(done).isNotDone();
    loop.execute(done::here);
    loop.start();
    assertThat(done.join().getName()).as("the loop goes on").isEqualTo("own");
  }

  @Test
  void anAddressKeepsWhatItIsToldBeforeItsActorStarts() {
    LoopRef<String> early = new LoopRef<>(loop);
    List<String> seen = new ArrayList<>();
    loop.submit(early, "first", 0);
    loop.submit(early, "second", 0);
    new Runner(faults::add).listen(early, seen::add);
    assertThat(seen).containsExactly("first", "second");
  }
}
