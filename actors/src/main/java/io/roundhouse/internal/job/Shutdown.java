package io.roundhouse.internal.job;

import static io.roundhouse.internal.job.RankSystem.FOR_EVER;
import static io.roundhouse.internal.job.RankSystem.LOOK;
import static io.roundhouse.internal.job.RankSystem.ask;

import io.roundhouse.internal.collective.CollectivePool;
import io.roundhouse.internal.loop.Uninterruptibly;
import io.roundhouse.internal.memory.Shelf;
import io.roundhouse.internal.messaging.LinkActor;
import io.roundhouse.internal.messaging.MessagingActor;
import io.roundhouse.internal.pipeline.CopyActor;
import io.roundhouse.internal.request.Requests;
import io.roundhouse.internal.transport.Logging;
import io.roundhouse.internal.transport.control.ControlPlane;
import io.roundhouse.internal.wire.Fault;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;

/** Ends a rank, because the program closes it or because its fuse has blown. */
final class Shutdown {
  private static final Logger LOG = Logging.of(Shutdown.class);
  private static final Duration ABORT_PATIENCE = Duration.ofSeconds(2);
  private static final Duration LEAST_WAIT_FOR_PEERS = Duration.ofSeconds(2);

  /** Completes once everything is freed. */
  final CompletableFuture<Fault> ended = new CompletableFuture<>();

  private final int rank;
  private final Duration patience;
  private final Addresses at;
  private final Requests requests;
  private final Shelf shelf;
  private final Fuse fuse;
  private final RankSystem actors;
  private final ControlPlane control;
  private final Resources resources;
  private final Fault closed;
  private boolean logged;
  private boolean ending;

  Shutdown(RankActor.Parts parts, RankSystem actors, ControlPlane control, Resources resources) {
    this.control = control;
    rank = parts.roster().rank();
    patience = parts.wiring().settings().timeouts().close();
    at = parts.addresses();
    requests = parts.wiring().requests();
    shelf = parts.traffic().shelf;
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
      actors.await(nonePending(), patience);
      CompletableFuture<?> left = takeLeave();
      Duration rest =
          Collections.max(
              List.of(LEAST_WAIT_FOR_PEERS, patience.minusNanos(System.nanoTime() - start)));
      if (!actors.await(left, rest) && !fuse.isBlown() && copySends()) {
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

  /** The peers hear of it at once, even if a callback holds the loop for good. */
  void vanish() {
    at.messaging.links().tell(new LinkActor.Abort(closed));
    fuse.blow(closed);
    control.close();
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
      actors.await(left, FOR_EVER);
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
      at.messaging.links().tell(new LinkActor.Abort(fault));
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
              shelf.close();
              requests.failAll(fault);
            }
          });
    } finally {
      try {
        resources.close();
      } finally {
        Resources.despiteFullHeap(
            () -> {
              requests.failAll(fault);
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
    boolean done = actors.await(copied, FOR_EVER) && copied.join();
    for (Addresses.OfRail rail : at.rails) {
      done &= actors.await(ask(rail.copy(), CopyActor.Flush::new), FOR_EVER);
    }
    return done;
  }

  private CompletableFuture<?> takeLeave() {
    return ask(at.messaging.links(), LinkActor.Close::new);
  }

  private CompletableFuture<?> nonePending() {
    return ask(at.collectives, CollectivePool.WhenNonePending::new);
  }

  /** An actor that has thrown will not answer. */
  private void awaitBriefly(CompletableFuture<?> answer, Fault fault) {
    Duration limit = fault.cause() == null ? ABORT_PATIENCE : LOOK;
    Uninterruptibly.await(() -> RankSystem.hasEnded(CompletableFuture.anyOf(answer, ended), limit));
  }
}
