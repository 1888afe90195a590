package io.roundhouse.internal.transfer;

import io.roundhouse.internal.wire.Fault;
import org.jspecify.annotations.Nullable;

/** Where an operation's end is reported. It must not run users' code. */
public interface Outcome<T extends @Nullable Object> {
  /** The result is null where {@code T} is {@code Void}. */
  void succeed(@Nullable T result);

  /**
   * The operation's {@code toString} reads like "send(destination 1, tag 5) on world". Any thread
   * may call that later.
   */
  void fail(Fault fault, Object operation);
}
