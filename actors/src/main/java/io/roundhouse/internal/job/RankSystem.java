package io.roundhouse.internal.job;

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
import org.jspecify.annotations.Nullable;

/**
 * Starts and stops a rank's actors. After a fault they may never answer, so no wait here relies on
 * it.
 */
final class RankSystem {
  private static final long LOOK_MILLIS = 50;
  private static final Duration PATIENCE_AFTER_FAULT = Duration.ofSeconds(3);

  private final Fuse fuse;
  private final ExecutorService blocking;
  private final ActorSystem<RankActor.Command> system;
  private final CompletableFuture<List<Hca>> started = new CompletableFuture<>();
  private @Nullable Boolean stoppedInOrder;

  RankSystem(RankActor.Parts parts) {
    int rank = parts.topology().rank();
    fuse = parts.fuse();
    ThreadFactory threads =
        Thread.ofPlatform()
            .name("roundhouse-hca-" + rank)
            .daemon()
            .inheritInheritableThreadLocals(false)
            .factory();
    blocking =
        new ThreadPoolExecutor(0, 1, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), threads);
    system =
        ActorSystems.create(
            RankActor.create(parts, started), "rank-" + rank, parts.loops().all(), blocking);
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
      CompletableFuture<?> left = Shutdown.ask(system, RankActor.LeaveDevices::new);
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
          while (!fuse.isBlown() && !event.isDone()) {
            hasEnded(event, Duration.ofMillis(LOOK_MILLIS));
          }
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
}
