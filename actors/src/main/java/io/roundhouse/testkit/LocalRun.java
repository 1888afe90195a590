package io.roundhouse.testkit;

import com.typesafe.config.Config;
import io.roundhouse.Roundhouse;
import io.roundhouse.internal.job.Job;
import io.roundhouse.internal.job.Startup;
import io.roundhouse.internal.loop.Uninterruptibly;
import io.roundhouse.internal.transport.launcher.Bootstraps;
import io.roundhouse.internal.transport.meeting.Bootstrap;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One run of a {@link LocalCluster}: a thread for each rank. */
final class LocalRun<T extends @Nullable Object> {
  private static final Duration PATIENCE_AFTER_FAILURE = Duration.ofSeconds(2);

  private record Failure(int rank, Throwable cause) {}

  private final List<Thread> threads = new ArrayList<>();
  private final Map<LocalRank, CompletableFuture<T>> results = new LinkedHashMap<>();
  private final CompletableFuture<Optional<Failure>> finished = new CompletableFuture<>();
  private final StallReports stalls = new StallReports();
  private final AtomicInteger running;

  LocalRun(int ranks, Config config, LocalCluster.Computation<T> computation) {
    running = new AtomicInteger(ranks);
    for (Bootstrap bootstrap : Bootstraps.inProcess(ranks)) {
      CompletableFuture<T> result = new CompletableFuture<>();
      LocalRank rank = new LocalRank();
      results.put(rank, result);
      threads.add(
          Thread.ofPlatform()
              .name("rank-" + bootstrap.rank())
              .daemon()
              .unstarted(() -> runRank(rank, bootstrap, config, computation, result)));
    }
  }

  List<T> await(Duration timeout) {
    threads.forEach(Thread::start);
    try {
      finished
          .get(TimeUnit.NANOSECONDS.convert(timeout), TimeUnit.NANOSECONDS)
          .ifPresent(this::rethrow);
      return results.entrySet().stream()
          .filter(rank -> !rank.getKey().hasCrashed())
          .map(rank -> rank.getValue().join())
          .toList();
    } catch (ExecutionException e) {
      throw new AssertionError(e);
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
      LocalRank rank,
      Bootstrap bootstrap,
      Config config,
      LocalCluster.Computation<T> computation,
      CompletableFuture<T> result) {
    rank.enter();
    Consumer<Throwable> failed =
        cause -> {
          if (!rank.hasCrashed()) {
            finished.complete(Optional.of(new Failure(bootstrap.rank(), cause)));
          }
        };
    try (Roundhouse job =
        ScopedValue.where(Startup.BOOTSTRAP, bootstrap)
            .where(
                Job.ON_START,
                started -> {
                  stalls.add(started);
                  rank.onStart(started);
                })
            .call(() -> Roundhouse.start(config))) {
      try {
        result.complete(computation.call(job.world()));
      } catch (Throwable e) {
        // Before the close, which would fail other ranks and hide the cause.
        failed.accept(e);
      }
    } catch (Throwable e) {
      failed.accept(e);
    }
    if (running.decrementAndGet() == 0) {
      finished.complete(Optional.empty());
    }
  }

  private void rethrow(Failure failure) {
    String rank = "Rank %d of %d".formatted(failure.rank(), threads.size());
    Throwable cause = failure.cause();
    switch (cause) {
      case AssertionError failed when failed.getMessage() != null ->
          throw wrapped(rank + " failed: " + failed.getMessage(), cause);
      case AssertionError _ -> throw wrapped(rank + " failed an assertion", cause);
      case RuntimeException unchecked -> throw noted(rank, unchecked);
      case Error error -> throw noted(rank, error);
      default -> throw wrapped(rank + " threw " + cause, cause);
    }
  }

  private static AssertionError wrapped(String message, Throwable cause) {
    AssertionError error = new AssertionError(message, cause);
    error.setStackTrace(cause.getStackTrace());
    return error;
  }

  /** Keeps the type, which a test may expect. */
  private static <E extends Throwable> E noted(String rank, E thrown) {
    thrown.addSuppressed(new Exception(rank + " threw this"));
    return thrown;
  }

  private AssertionError timedOut(Duration timeout) {
    List<Thread> stuck = threads.stream().filter(Thread::isAlive).toList();
    List<Exception> stacks = stuck.stream().map(LocalRun::stackOf).toList();
    AssertionError error =
        new AssertionError(
            "%s did not finish within %d ms%s"
                .formatted(
                    stuck.stream().map(Thread::getName).toList(),
                    timeout.toMillis(),
                    stalls.collect()));
    stacks.forEach(error::addSuppressed);
    return error;
  }

  private static Exception stackOf(Thread thread) {
    Exception stack = new Exception(thread.getName() + " is here");
    stack.setStackTrace(thread.getStackTrace());
    return stack;
  }

  private void stopRanks() {
    threads.forEach(Thread::interrupt);
    long deadline = System.nanoTime() + PATIENCE_AFTER_FAILURE.toNanos();
    for (Thread thread : threads) {
      Uninterruptibly.await(() -> thread.join(Duration.ofNanos(deadline - System.nanoTime())));
    }
  }
}
