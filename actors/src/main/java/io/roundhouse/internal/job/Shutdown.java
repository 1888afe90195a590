package io.roundhouse.internal.job;

import akka.actor.typed.ActorRef;
import io.roundhouse.internal.collective.CollectivePool;
import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.loop.Uninterruptibly;
import io.roundhouse.internal.messaging.MessagingActor;
import io.roundhouse.internal.pipeline.CopyActor;
import io.roundhouse.internal.wire.Fault;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Ends a rank, because the program closes it or because its fuse has blown. */
final class Shutdown {
  private static final Logger LOG = LoggerFactory.getLogger(Shutdown.class);
  private static final Duration ABORT_PATIENCE = Duration.ofSeconds(2);
  private static final Duration LEAST_WAIT_FOR_PEERS = Duration.ofSeconds(2);
  private static final Duration LOOK = Duration.ofMillis(50);
  private static final Duration FOR_EVER = Duration.ofDays(100_000);

  /** Completes once everything is freed. */
  final CompletableFuture<Fault> ended = new CompletableFuture<>();

  private final int rank;
  private final Duration patience;
  private final Addresses at;
  private final EventLoop loop;
  private final Fuse fuse;
  private final RankSystem actors;
  private final Resources resources;
  private final Fault closed;
  private boolean logged;
  private boolean ending;

  Shutdown(RankActor.Parts parts, RankSystem actors, Resources resources) {
    rank = parts.topology().rank();
    patience = parts.settings().timeouts().close();
    at = parts.addresses();
    loop = parts.loops().main();
    fuse = parts.fuse();
    closed = Fault.closed(rank);
    this.actors = actors;
    this.resources = resources;
  }

  /**
   * Finishes what is pending, or leaves that to a thread. An interrupt fails what is pending
   * instead.
   */
  void close() {
    try {
      long start = System.nanoTime();
      await(nonePending(), patience);
      CompletableFuture<?> left = takeLeave();
      Duration rest =
          Collections.max(
              List.of(LEAST_WAIT_FOR_PEERS, patience.minusNanos(System.nanoTime() - start)));
      if (!await(left, rest) && !fuse.isBlown() && copySends()) {
        LOG.warn(
            "Rank {} has closed, but goes on in the background until its peers have taken what it sent",
            rank);
        LateSends.deliver(rank, () -> finish(left));
      } else {
        finish(left);
      }
    } catch (InterruptedException e) {
      abortByInterrupt();
    }
  }

  void onBlown() {
    Fault fault = fuse.fault();
    if (!logged) {
      logged = true;
      if (fault.cause() == null) {
        LOG.error("Rank {} fails all its operations: {}", rank, fault.reason());
      } else {
        LOG.error("Rank {} fails all its operations after an internal fault", rank, fault.cause());
      }
    }
    abort(fault);
  }

  private void finish(CompletableFuture<?> left) {
    try {
      await(left, FOR_EVER);
      if (fuse.isBlown()) {
        abort(fuse.fault());
      } else {
        end(closed);
      }
    } catch (InterruptedException e) {
      abortByInterrupt();
    }
  }

  private void abortByInterrupt() {
    abort(closed);
    Thread.currentThread().interrupt();
  }

  /** If the actors still work, they fail each request under its own name. */
  private void abort(Fault fault) {
    if (!ended.isDone()) {
      at.messaging.commands().tell(new MessagingActor.Abort(fault));
      awaitBriefly(takeLeave(), fault);
      end(fault);
    }
  }

  private synchronized void end(Fault fault) {
    if (ending) {
      return;
    }
    ending = true;
    boolean interrupted = Thread.interrupted();
    try {
      Resources.despiteFullHeap(
          () -> {
            // Their transfers have all ended by now, and they are about to.
            awaitBriefly(nonePending(), fault);
            // While the loop runs, so that callbacks stay on its thread.
            if (actors.stop()) {
              loop.unfinished().failAll(fault);
            }
          });
    } finally {
      try {
        resources.close();
      } finally {
        Resources.despiteFullHeap(
            () -> {
              loop.unfinished().failAll(fault);
              ended.complete(fault);
            });
        if (interrupted) {
          Thread.currentThread().interrupt();
        }
      }
    }
  }

  /** Returns whether the program's buffers are no longer read. */
  private boolean copySends() throws InterruptedException {
    CompletableFuture<Boolean> copied = new CompletableFuture<>();
    at.messaging.commands().tell(new MessagingActor.CopySends(copied::complete));
    boolean done = await(copied, FOR_EVER) && copied.join();
    for (Addresses.OfRail rail : at.rails) {
      done &= await(ask(rail.copy(), CopyActor.Flush::new), FOR_EVER);
    }
    return done;
  }

  private CompletableFuture<?> takeLeave() {
    return ask(at.messaging.commands(), MessagingActor.Close::new);
  }

  private CompletableFuture<?> nonePending() {
    return ask(at.collectives, CollectivePool.WhenNonePending::new);
  }

  /** For a message that carries the action by which the actor replies. */
  static <T> CompletableFuture<?> ask(ActorRef<T> actor, Function<Runnable, T> message) {
    CompletableFuture<Boolean> replied = new CompletableFuture<>();
    actor.tell(message.apply(() -> replied.complete(true)));
    return replied;
  }

  /** An actor that has thrown will not answer. */
  private void awaitBriefly(CompletableFuture<?> answer, Fault fault) {
    Duration limit = fault.cause() == null ? ABORT_PATIENCE : LOOK;
    Uninterruptibly.await(() -> RankSystem.hasEnded(CompletableFuture.anyOf(answer, ended), limit));
  }

  /** Returns false if the time is over first, or the fuse blows. */
  private boolean await(CompletableFuture<?> answer, Duration limit) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    long start = System.nanoTime();
    while (!answer.isDone()
        && !fuse.isBlown()
        && limit.minusNanos(System.nanoTime() - start).isPositive()) {
      RankSystem.hasEnded(answer, LOOK);
    }
    return answer.isDone();
  }
}
