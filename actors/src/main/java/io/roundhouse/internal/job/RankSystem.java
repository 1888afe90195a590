package io.roundhouse.internal.job;

import akka.actor.typed.ActorRef;
import akka.actor.typed.ActorSystem;
import io.roundhouse.internal.hca.Hca;
import io.roundhouse.internal.loop.ActorSystems;
import io.roundhouse.internal.loop.Uninterruptibly;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.wire.Fault;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Starts and stops a rank's actors. After a fault they may never answer, so no wait here relies on
 * it.
 */
final class RankSystem {
  static final Duration LOOK = Duration.ofMillis(50);
  static final Duration FOR_EVER = Duration.ofDays(100_000);
  private static final Duration PATIENCE_AFTER_FAULT = Duration.ofSeconds(3);

  private final Fuse fuse;
  private final ExecutorService blocking;
  private final ActorSystem<RankActor.Command> system;
  private final CompletableFuture<List<Hca>> started = new CompletableFuture<>();
  private @Nullable Boolean stoppedInOrder;

  RankSystem(RankActor.Parts parts) {
    int rank = parts.roster().rank();
    fuse = parts.fuse();
    ThreadFactory threads = threads("hca", rank);
    blocking =
        new ThreadPoolExecutor(0, 1, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), threads);
    system =
        ActorSystems.create(
            RankActor.create(parts, started), "rank-" + rank, parts.loops().all(), blocking);
  }

  static ThreadFactory threads(String role, int rank) {
    return Thread.ofPlatform()
        .name("roundhouse-" + role + "-" + rank)
        .daemon()
        .inheritInheritableThreadLocals(false)
        .factory();
  }

  /** Returns the HCA actors, in the devices' order. */
  List<Hca> awaitStart() {
    if (!awaitUninterruptibly(started, Duration.ZERO)) {
      Fault fault = fuse.fault();
      throw new TransportException(
          "an actor failed to start: " + fault.reason(),
          Objects.requireNonNullElseGet(fault.cause(), IllegalStateException::new));
    }
    return started.join();
  }

  /** Returns whether all have stopped, and so closed their devices. */
  boolean stop() {
    if (stoppedInOrder == null) {
      CompletableFuture<?> left = ask(system, RankActor.LeaveDevices::new);
      if (awaitUninterruptibly(left, PATIENCE_AFTER_FAULT)) {
        system.terminate();
      }
      stoppedInOrder =
          left.isDone()
              && awaitUninterruptibly(
                  system.getWhenTerminated().toCompletableFuture(), PATIENCE_AFTER_FAULT);
      blocking.shutdown();
    }
    return stoppedInOrder;
  }

  private boolean awaitUninterruptibly(CompletableFuture<?> event, Duration afterFault) {
    Uninterruptibly.await(
        () -> {
          await(event, FOR_EVER);
          hasEnded(event, afterFault);
        });
    return event.isDone();
  }

  static boolean hasEnded(CompletableFuture<?> event, Duration within) throws InterruptedException {
    try {
      event.get(within.toNanos(), TimeUnit.NANOSECONDS);
      return true;
    } catch (ExecutionException e) {
      return true;
    } catch (TimeoutException e) {
      return false;
    }
  }

  /** For a message that carries the action by which the actor replies. */
  static <T> CompletableFuture<?> ask(ActorRef<T> actor, Function<Runnable, T> message) {
    CompletableFuture<Boolean> replied = new CompletableFuture<>();
    actor.tell(message.apply(() -> replied.complete(true)));
    return replied;
  }

  /** Returns false if the time is over first, or the fuse blows. */
  boolean await(CompletableFuture<?> answer, Duration limit) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    long start = System.nanoTime();
    while (!answer.isDone()
        && !fuse.isBlown()
        && limit.minusNanos(System.nanoTime() - start).isPositive()) {
      hasEnded(answer, LOOK);
    }
    return answer.isDone();
  }
}
