package io.roundhouse.internal.loop;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import io.roundhouse.internal.request.Promise;
import io.roundhouse.internal.request.Requests;
import io.roundhouse.internal.transport.os.EpollSleeper;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.I_Result;
import org.openjdk.jcstress.infra.results.ZZ_Result;

/** Threads take an event loop from each other. An outcome that is not listed fails. */
public final class HandOverStress {
  private static final long PATIENCE_NANOS = Duration.ofSeconds(20).toNanos();

  /** It has a thread and descriptors, so all trials share it. It sleeps whenever it is idle. */
  private static final EventLoop LOOP =
      new EventLoop(
          "loop",
          0,
          true,
          new Idler(Duration.ZERO, false, false, System::nanoTime, () -> {}),
          new EpollSleeper(),
          _ -> {});

  private static final LoopRef<Runnable> ACTOR = new LoopRef<>(LOOP);
  private static final Requests REQUESTS = new Requests(LOOP);

  static {
    LoopActor<Runnable> runner =
        new LoopActor<>(_ -> {}) {
          @Override
          public void onMessage(Runnable task) {
            task.run();
          }
        };
    runner.listen(ACTOR, runner);
    LOOP.start();
  }

  private HandOverStress() {}

  private static final class Done extends Promise<Void> implements Runnable {
    Done() {
      super(REQUESTS);
    }

    @Override
    public void run() {
      succeed(null);
    }

    /** Unlike a join, it neither runs the loop nor calls for its thread. */
    boolean endsByItself() {
      long start = System.nanoTime();
      while (!isDone() && System.nanoTime() - start < PATIENCE_NANOS) {
        LockSupport.parkNanos(1);
      }
      return isDone();
    }
  }

  @JCStressTest
  @State
  @Outcome(id = "2", expect = ACCEPTABLE, desc = "each owner saw what the other wrote")
  public static class OneOwnerAtATime {
    private int count;

    @Actor
    public void first() {
      increment();
    }

    @Actor
    public void second() {
      increment();
    }

    @Arbiter
    public void read(I_Result result) {
      result.r1 = count;
    }

    private void increment() {
      Done done = new Done();
      LOOP.submit(
          ACTOR,
          () -> {
            int seen = count;
            Thread.onSpinWait();
            count = seen + 1;
            done.run();
          },
          0);
      done.join();
    }
  }

  @JCStressTest
  @State
  @Outcome(id = "true, true", expect = ACCEPTABLE, desc = "both ran with nobody waiting")
  public static class NothingIsLeftBehindByALentThread {
    @Actor
    public void lends(ZZ_Result result) {
      Done done = new Done();
      LOOP.submit(ACTOR, () -> LOOP.defer(done), 0);
      result.r1 = done.endsByItself();
    }

    @Actor
    public void tells(ZZ_Result result) {
      Done done = new Done();
      ACTOR.tell(done);
      result.r2 = done.endsByItself();
    }
  }

  @JCStressTest
  @State
  @Outcome(id = "true, true", expect = ACCEPTABLE, desc = "the own thread was woken")
  public static class ACallbackMeetsAWaiter {
    @Actor
    public void waits(ZZ_Result result) {
      Done done = new Done();
      LOOP.submit(ACTOR, () -> LOOP.defer(done), 0);
      result.r1 = done.await(Duration.ofNanos(PATIENCE_NANOS));
    }

    @Actor
    public void callsBack(ZZ_Result result) {
      Done done = new Done();
      LOOP.runCallback(done);
      result.r2 = done.endsByItself();
    }
  }
}
