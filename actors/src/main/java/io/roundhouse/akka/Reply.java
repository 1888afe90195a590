package io.roundhouse.akka;

import io.roundhouse.Incubating;
import org.jspecify.annotations.Nullable;

/**
 * How an operation of a {@link CommunicatorActor} ended. Either way, its buffers are the
 * application's again.
 *
 * @param <T> the result's type; {@code Void} if there is none
 */
@Incubating
public sealed interface Reply<T extends @Nullable Object> {
  /**
   * The operation succeeded.
   *
   * @param value its result, which is null for {@code Void}
   * @param <T> the result's type
   */
  record Completed<T extends @Nullable Object>(T value) implements Reply<T> {}

  /**
   * The operation was refused, or failed.
   *
   * @param cause what the call would have thrown, or what its request failed with
   * @param <T> the type that the result would have had
   */
  record Failed<T extends @Nullable Object>(Throwable cause) implements Reply<T> {}
}
