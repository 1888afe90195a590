package io.roundhouse.testkit;

import com.typesafe.config.Config;
import io.roundhouse.Roundhouse;
import io.roundhouse.internal.job.Startup;
import io.roundhouse.internal.loop.Uninterruptibly;
import io.roundhouse.internal.transport.bootstrap.Bootstrap;
import io.roundhouse.internal.transport.bootstrap.Bootstraps;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** One run of a {@link LocalCluster}: a thread for each rank. */
final class LocalRun<T extends @Nullable Object> {
  private static final Duration PATIENCE_AFTER_FAILURE = Duration.ofSeconds(2);

  private final List<Thread> threads = new ArrayList<>();
  private final List<CompletableFuture<T>> results = new ArrayList<>();
  private final CompletableFuture<Boolean> finished = new CompletableFuture<>();
  private final AtomicInteger running;

  LocalRun(int ranks, Config config, LocalCluster.Computation<T> computation) {
    running = new AtomicInteger(ranks);
    for (Bootstrap bootstrap : Bootstraps.inProcess(ranks)) {
      CompletableFuture<T> result = new CompletableFuture<>();
      results.add(result);
      threads.add(
          Thread.ofPlatform()
              .name("rank-" + bootstrap.rank())
              .daemon()
              .unstarted(() -> runRank(bootstrap, config, computation, result)));
    }
  }

  List<T> await(Duration timeout) {
    threads.forEach(Thread::start);
    try {
      finished.get(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS);
      return results.stream().map(CompletableFuture::join).toList();
    } catch (ExecutionException e) {
      switch (e.getCause()) {
        case RuntimeException unchecked -> throw unchecked;
        case Error error -> throw error;
        case null, default ->
            throw new AssertionError("A rank threw " + e.getCause(), e.getCause());
      }
    } catch (TimeoutException e) {
      throw timedOut(timeout);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError("Interrupted while the ranks were running", e);
    } finally {
      stopRanks();
    }
  }

  private void runRank(
      Bootstrap bootstrap,
      Config config,
      LocalCluster.Computation<T> computation,
      CompletableFuture<T> result) {
    try (Roundhouse job =
        ScopedValue.where(Startup.BOOTSTRAP, bootstrap).call(() -> Roundhouse.start(config))) {
      try {
        result.complete(computation.call(job.world()));
      } catch (Throwable e) {
        // Before the close, which would fail other ranks and hide the cause.
        finished.completeExceptionally(e);
      }
    } catch (Throwable e) {
      finished.completeExceptionally(e);
    }
    if (running.decrementAndGet() == 0) {
      finished.complete(true);
    }
  }

  private AssertionError timedOut(Duration timeout) {
    List<Thread> stuck = threads.stream().filter(Thread::isAlive).toList();
    AssertionError error =
        new AssertionError(
            "%s did not finish within %d ms"
                .formatted(stuck.stream().map(Thread::getName).toList(), timeout.toMillis()));
    for (Thread thread : stuck) {
      Exception stack = new Exception(thread.getName() + " is here");
      stack.setStackTrace(thread.getStackTrace());
      error.addSuppressed(stack);
    }
    return error;
  }

  private void stopRanks() {
    threads.forEach(Thread::interrupt);
    long deadline = System.nanoTime() + PATIENCE_AFTER_FAILURE.toNanos();
    for (Thread thread : threads) {
      Uninterruptibly.await(() -> thread.join(Duration.ofNanos(deadline - System.nanoTime())));
    }
  }
}
