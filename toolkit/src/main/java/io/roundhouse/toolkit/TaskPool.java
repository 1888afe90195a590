package io.roundhouse.toolkit;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import io.roundhouse.Buffer;
import io.roundhouse.Codec;
import io.roundhouse.Communicator;
import io.roundhouse.RankFailedException;
import io.roundhouse.Request;
import io.roundhouse.RoundhouseException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs one function on many tasks, on all ranks. Rank 0 submits the tasks, and any of its threads
 * may. Uneven tasks are balanced, and short ones travel in batches.
 *
 * {@snippet :
 * try (TaskPool<Site, Double> pool =
 *     TaskPool.open(world, Codec.serializable(Site.class), Codec.serializable(Double.class), this::hazard)) {
 *   if (world.rank() == 0) {
 *     report(pool.map(sites).join());
 *   }
 * }
 * }
 *
 * <p>If a worker dies, its tasks go to another. So a task may run twice, but its result arrives
 * once. A task that was running on two workers that died fails.
 *
 * @param <T> the tasks' type
 * @param <R> the results' type
 */
public final class TaskPool<T, R> implements AutoCloseable {
  private static final int MOST_THREADS = 4096;

  /**
   * What a pool does with a task.
   *
   * @param <T> the task's type
   * @param <R> the result's type
   */
  @FunctionalInterface
  public interface Work<T, R> {
    /** Returns the result, which is not null. Whatever it throws fails only this task. */
    R apply(T task) throws Throwable;
  }

  private final Communicator ranks;
  private final @Nullable Master<T, R> master;
  private final List<Request<?>> services = new ArrayList<>();
  private boolean isClosed;

  private TaskPool(Communicator ranks, @Nullable Master<T, R> master) {
    this.ranks = ranks;
    this.master = master;
  }

  /** {@return a pool with one thread on this rank} All ranks call it, and it waits for them. */
  @CheckReturnValue
  public static <T, R> TaskPool<T, R> open(
      Communicator ranks, Codec<T> tasks, Codec<R> results, Work<? super T, ? extends R> work) {
    return open(ranks, tasks, results, work, 1);
  }

  /**
   * {@return a pool with so many threads on this rank} All ranks call it, and it waits for them.
   *
   * @param threads from 1 to 4,096; the ranks may differ in it
   */
  @CheckReturnValue
  public static <T, R> TaskPool<T, R> open(
      Communicator ranks,
      Codec<T> tasks,
      Codec<R> results,
      Work<? super T, ? extends R> work,
      int threads) {
    requireNonNull(ranks, "ranks must not be null");
    requireNonNull(tasks, "tasks must not be null");
    requireNonNull(results, "results must not be null");
    requireNonNull(work, "work must not be null");
    if (threads < 1 || threads > MOST_THREADS) {
      throw new IllegalArgumentException(
          "A pool has 1 to " + MOST_THREADS + " threads on a rank, not " + threads);
    }
    Communicator own = ranks.duplicate().join();
    int[] threadsOfRank = new int[own.size()];
    own.gather(Buffer.of(new int[] {threads}), Buffer.of(threadsOfRank), Master.RANK).join();

    Master<T, R> master =
        own.rank() == Master.RANK ? new Master<>(own, threadsOfRank, tasks, results) : null;
    TaskPool<T, R> pool = new TaskPool<>(own, master);
    if (master != null) {
      pool.start("roundhouse-master", new MasterLoop(own, master));
    }
    Worker worker =
        new Worker(
            own,
            task ->
                results.encode(
                    requireNonNull(work.apply(tasks.decode(task)), "the task returned null")));
    pool.start("roundhouse-worker", () -> worker.serve(threads));
    return pool;
  }

  /**
   * Runs one task. It is encoded when it is handed out, so do not change it. {@link Request#cancel}
   * withdraws it if it has not begun. If it throws, the request fails with {@link
   * TaskFailedException}.
   *
   * @throws IllegalStateException on any rank but 0, or if the pool is closed
   */
  @CheckReturnValue
  public Request<R> submit(T task) {
    return assign(List.of(requireNonNull(task, "task must not be null")), List::getFirst);
  }

  /**
   * Runs tasks like {@link #submit}, and yields their results in the same order. The request ends
   * when all have ended. If any have failed, it fails like the first of those in the list.
   */
  @CheckReturnValue
  public Request<List<R>> map(List<T> tasks) {
    return assign(List.copyOf(requireNonNull(tasks, "tasks must not be null")), all -> all);
  }

  /**
   * Waits until rank 0 has closed the pool and all tasks have ended. On a thread that is
   * interrupted, it fails the whole pool instead.
   *
   * @throws RoundhouseException if rank 0 has died
   */
  @Override
  public synchronized void close() {
    if (isClosed) {
      return;
    }
    isClosed = true;
    try (ranks) {
      try {
        if (master != null) {
          master.close();
        }
        Request.all(services).join();
      } catch (RuntimeException e) {
        revoke(ranks);
        throw e;
      }
    }
  }

  /** Fails the pool on all ranks. */
  static void revoke(Communicator ranks) {
    try {
      ranks.revoke();
    } catch (IllegalStateException closed) {
      // The others have heard of that.
    }
  }

  private <V> Request<V> assign(List<T> tasks, Function<List<R>, V> shape) {
    Master<T, R> own = master;
    if (own == null) {
      throw new IllegalStateException(
          "Only rank 0 submits tasks, and this is rank " + ranks.rank());
    }
    CompletableFuture<V> future = new CompletableFuture<>();
    Assignment<T, R> assignment = new Assignment<>(tasks, future, shape);
    // Adopted last, since a refusal must leave no request behind.
    own.add(assignment);
    return ranks.adopt(future, () -> own.cancel(assignment));
  }

  /** A worker that fails alone would keep its tasks for ever, so it takes the pool with it. */
  private void start(String name, Runnable service) {
    CompletableFuture<Void> ended =
        CompletableFuture.runAsync(service, Thread.ofPlatform().name(name).daemon()::start)
            .whenComplete(
                (_, failure) -> {
                  if (failure != null && !(failure.getCause() instanceof RankFailedException)) {
                    revoke(ranks);
                  }
                });
    services.add(ranks.adopt(ended, () -> {}));
  }
}
