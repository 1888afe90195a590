package io.roundhouse;

import com.google.errorprone.annotations.CheckReturnValue;
import io.roundhouse.internal.request.Stages;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An operation that finishes in the background; no call is needed for its progress. Once it has
 * ended, either way, the library no longer touches its buffers.
 *
 * <p>A callback attached without {@code Async} may run on the rank's event loop, which communicates
 * nothing meanwhile: keep it short, and never block in it. Only the library implements this
 * interface.
 *
 * @param <T> the result's type
 */
public interface Request<T extends @Nullable Object> extends CompletionStage<T> {
  /**
   * Returns a request that ends when all of these have ended, so that all their buffers are free.
   * If any of them fail, it fails with the exception of the first failed one in the collection.
   */
  @CheckReturnValue
  static Request<Void> all(Collection<? extends Request<?>> requests) {
    return Stages.all(requests);
  }

  /**
   * Yields the index of the first of these to end, with a result or a failure. If several have
   * ended already, it is the lowest of their indices. The other requests go on.
   *
   * @throws IllegalArgumentException if the list is empty
   */
  @CheckReturnValue
  static Request<Integer> any(List<? extends Request<?>> requests) {
    return Stages.any(requests);
  }

  /**
   * Waits for the end and returns the result. If a callback in the chain threw an unchecked
   * exception, this method throws that same exception.
   *
   * @throws RoundhouseException if the operation failed
   * @throws WaitInterruptedException on an interrupt, which ends the wait but not the operation
   * @throws IllegalStateException if called from a callback on the event loop before the end, since
   *     it would wait for ever
   */
  T join();

  /**
   * Waits until the operation has ended or the time is over, and returns whether it has ended. The
   * operation is not cancelled. Call {@link #join} for its result or failure.
   *
   * @throws WaitInterruptedException on an interrupt
   * @throws IllegalStateException if it would have to wait in a callback on the event loop
   */
  @CheckReturnValue
  boolean await(Duration timeout);

  /**
   * Sets a time limit, which replaces {@code roundhouse.timeouts.operation} for this request. If it
   * has not ended by then, it fails with {@link TimedOutException}, and its buffers are yours
   * again.
   *
   * <ul>
   *   <li>A receive or probe is withdrawn, and takes no later message. One that has matched its
   *       message goes on, so that nothing is lost.
   *   <li>A send is withdrawn. If a receive had matched it, that fails too.
   *   <li>A collective fails on every rank that has not finished it.
   *   <li>On {@link #all}, the limit applies to each part. On {@link #any}, the parts go on.
   * </ul>
   *
   * @return this request
   * @throws UnsupportedOperationException on a chained stage, such as that of {@link #thenApply},
   *     or on an {@link #all} that has one as a part
   */
  Request<T> orTimeout(Duration timeout);

  /** Returns whether it has ended, with a result or a failure. */
  boolean isDone();

  /**
   * Cancels a receive, a probe or a {@link Communicator#nextFailure} that nothing has matched yet,
   * or a pool's task that has not begun. It then fails with {@link CancelledException}. Any other
   * request goes on. To learn whether the cancellation came in time, wait for the request.
   */
  void cancel();

  /**
   * Returns a copy: completing or cancelling it does not affect this request. Like {@link #join},
   * waiting for it throws in a callback on the event loop.
   */
  @Override
  CompletableFuture<T> toCompletableFuture();

  @Override
  default <U extends @Nullable Object> Request<U> thenApply(Function<? super T, ? extends U> fn) {
    return Stages.derive(this, stage -> stage.thenApply(fn));
  }

  @Override
  default <U extends @Nullable Object> Request<U> thenApplyAsync(
      Function<? super T, ? extends U> fn) {
    return Stages.derive(this, stage -> stage.thenApplyAsync(fn));
  }

  @Override
  default <U extends @Nullable Object> Request<U> thenApplyAsync(
      Function<? super T, ? extends U> fn, Executor executor) {
    return Stages.derive(this, stage -> stage.thenApplyAsync(fn, executor));
  }

  @Override
  default Request<Void> thenAccept(Consumer<? super T> action) {
    return Stages.derive(this, stage -> stage.thenAccept(action));
  }

  @Override
  default Request<Void> thenAcceptAsync(Consumer<? super T> action) {
    return Stages.derive(this, stage -> stage.thenAcceptAsync(action));
  }

  @Override
  default Request<Void> thenAcceptAsync(Consumer<? super T> action, Executor executor) {
    return Stages.derive(this, stage -> stage.thenAcceptAsync(action, executor));
  }

  @Override
  default Request<Void> thenRun(Runnable action) {
    return Stages.derive(this, stage -> stage.thenRun(action));
  }

  @Override
  default Request<Void> thenRunAsync(Runnable action) {
    return Stages.derive(this, stage -> stage.thenRunAsync(action));
  }

  @Override
  default Request<Void> thenRunAsync(Runnable action, Executor executor) {
    return Stages.derive(this, stage -> stage.thenRunAsync(action, executor));
  }

  @Override
  default <U extends @Nullable Object, V extends @Nullable Object> Request<V> thenCombine(
      CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> fn) {
    return Stages.derive(this, stage -> stage.thenCombine(other, fn));
  }

  @Override
  default <U extends @Nullable Object, V extends @Nullable Object> Request<V> thenCombineAsync(
      CompletionStage<? extends U> other, BiFunction<? super T, ? super U, ? extends V> fn) {
    return Stages.derive(this, stage -> stage.thenCombineAsync(other, fn));
  }

  @Override
  default <U extends @Nullable Object, V extends @Nullable Object> Request<V> thenCombineAsync(
      CompletionStage<? extends U> other,
      BiFunction<? super T, ? super U, ? extends V> fn,
      Executor executor) {
    return Stages.derive(this, stage -> stage.thenCombineAsync(other, fn, executor));
  }

  @Override
  default <U extends @Nullable Object> Request<Void> thenAcceptBoth(
      CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action) {
    return Stages.derive(this, stage -> stage.thenAcceptBoth(other, action));
  }

  @Override
  default <U extends @Nullable Object> Request<Void> thenAcceptBothAsync(
      CompletionStage<? extends U> other, BiConsumer<? super T, ? super U> action) {
    return Stages.derive(this, stage -> stage.thenAcceptBothAsync(other, action));
  }

  @Override
  default <U extends @Nullable Object> Request<Void> thenAcceptBothAsync(
      CompletionStage<? extends U> other,
      BiConsumer<? super T, ? super U> action,
      Executor executor) {
    return Stages.derive(this, stage -> stage.thenAcceptBothAsync(other, action, executor));
  }

  @Override
  default Request<Void> runAfterBoth(CompletionStage<?> other, Runnable action) {
    return Stages.derive(this, stage -> stage.runAfterBoth(other, action));
  }

  @Override
  default Request<Void> runAfterBothAsync(CompletionStage<?> other, Runnable action) {
    return Stages.derive(this, stage -> stage.runAfterBothAsync(other, action));
  }

  @Override
  default Request<Void> runAfterBothAsync(
      CompletionStage<?> other, Runnable action, Executor executor) {
    return Stages.derive(this, stage -> stage.runAfterBothAsync(other, action, executor));
  }

  @Override
  default <U extends @Nullable Object> Request<U> applyToEither(
      CompletionStage<? extends T> other, Function<? super T, U> fn) {
    return Stages.derive(this, stage -> stage.applyToEither(other, fn));
  }

  @Override
  default <U extends @Nullable Object> Request<U> applyToEitherAsync(
      CompletionStage<? extends T> other, Function<? super T, U> fn) {
    return Stages.derive(this, stage -> stage.applyToEitherAsync(other, fn));
  }

  @Override
  default <U extends @Nullable Object> Request<U> applyToEitherAsync(
      CompletionStage<? extends T> other, Function<? super T, U> fn, Executor executor) {
    return Stages.derive(this, stage -> stage.applyToEitherAsync(other, fn, executor));
  }

  @Override
  default Request<Void> acceptEither(
      CompletionStage<? extends T> other, Consumer<? super T> action) {
    return Stages.derive(this, stage -> stage.acceptEither(other, action));
  }

  @Override
  default Request<Void> acceptEitherAsync(
      CompletionStage<? extends T> other, Consumer<? super T> action) {
    return Stages.derive(this, stage -> stage.acceptEitherAsync(other, action));
  }

  @Override
  default Request<Void> acceptEitherAsync(
      CompletionStage<? extends T> other, Consumer<? super T> action, Executor executor) {
    return Stages.derive(this, stage -> stage.acceptEitherAsync(other, action, executor));
  }

  @Override
  default Request<Void> runAfterEither(CompletionStage<?> other, Runnable action) {
    return Stages.derive(this, stage -> stage.runAfterEither(other, action));
  }

  @Override
  default Request<Void> runAfterEitherAsync(CompletionStage<?> other, Runnable action) {
    return Stages.derive(this, stage -> stage.runAfterEitherAsync(other, action));
  }

  @Override
  default Request<Void> runAfterEitherAsync(
      CompletionStage<?> other, Runnable action, Executor executor) {
    return Stages.derive(this, stage -> stage.runAfterEitherAsync(other, action, executor));
  }

  @Override
  default <U extends @Nullable Object> Request<U> thenCompose(
      Function<? super T, ? extends CompletionStage<U>> fn) {
    return Stages.derive(this, stage -> stage.thenCompose(fn));
  }

  @Override
  default <U extends @Nullable Object> Request<U> thenComposeAsync(
      Function<? super T, ? extends CompletionStage<U>> fn) {
    return Stages.derive(this, stage -> stage.thenComposeAsync(fn));
  }

  @Override
  default <U extends @Nullable Object> Request<U> thenComposeAsync(
      Function<? super T, ? extends CompletionStage<U>> fn, Executor executor) {
    return Stages.derive(this, stage -> stage.thenComposeAsync(fn, executor));
  }

  @Override
  default <U extends @Nullable Object> Request<U> handle(
      BiFunction<? super T, Throwable, ? extends U> fn) {
    return Stages.derive(this, stage -> stage.handle(fn));
  }

  @Override
  default <U extends @Nullable Object> Request<U> handleAsync(
      BiFunction<? super T, Throwable, ? extends U> fn) {
    return Stages.derive(this, stage -> stage.handleAsync(fn));
  }

  @Override
  default <U extends @Nullable Object> Request<U> handleAsync(
      BiFunction<? super T, Throwable, ? extends U> fn, Executor executor) {
    return Stages.derive(this, stage -> stage.handleAsync(fn, executor));
  }

  @Override
  default Request<T> whenComplete(BiConsumer<? super T, ? super Throwable> action) {
    return Stages.observe(this, stage -> stage.whenComplete(action));
  }

  @Override
  default Request<T> whenCompleteAsync(BiConsumer<? super T, ? super Throwable> action) {
    return Stages.observe(this, stage -> stage.whenCompleteAsync(action));
  }

  @Override
  default Request<T> whenCompleteAsync(
      BiConsumer<? super T, ? super Throwable> action, Executor executor) {
    return Stages.observe(this, stage -> stage.whenCompleteAsync(action, executor));
  }

  @Override
  default Request<T> exceptionally(Function<Throwable, ? extends T> fn) {
    return Stages.derive(this, stage -> stage.exceptionally(fn));
  }

  @Override
  default Request<T> exceptionallyAsync(Function<Throwable, ? extends T> fn) {
    return Stages.derive(this, stage -> stage.exceptionallyAsync(fn));
  }

  @Override
  default Request<T> exceptionallyAsync(Function<Throwable, ? extends T> fn, Executor executor) {
    return Stages.derive(this, stage -> stage.exceptionallyAsync(fn, executor));
  }

  @Override
  default Request<T> exceptionallyCompose(Function<Throwable, ? extends CompletionStage<T>> fn) {
    return Stages.derive(this, stage -> stage.exceptionallyCompose(fn));
  }

  @Override
  default Request<T> exceptionallyComposeAsync(
      Function<Throwable, ? extends CompletionStage<T>> fn) {
    return Stages.derive(this, stage -> stage.exceptionallyComposeAsync(fn));
  }

  @Override
  default Request<T> exceptionallyComposeAsync(
      Function<Throwable, ? extends CompletionStage<T>> fn, Executor executor) {
    return Stages.derive(this, stage -> stage.exceptionallyComposeAsync(fn, executor));
  }
}
