package io.roundhouse.internal.request;

import io.roundhouse.internal.wire.Fault;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** A request that a library's own stage ends. Its callbacks run on the loop all the same. */
public final class Adopted<T extends @Nullable Object> extends Derived<T> {
  private final Runnable withdrawal;
  private volatile boolean hasExpired;

  public Adopted(Requests home, CompletionStage<T> stage, Runnable withdrawal) {
    super(home);
    this.withdrawal = withdrawal;
    var _ =
        stage.whenComplete(
            (result, failure) -> {
              if (failure == null) {
                end(result);
              } else if (!hasExpired) {
                fail(
                    failure instanceof CompletionException
                        ? Objects.requireNonNullElse(failure.getCause(), failure)
                        : failure);
              }
            });
  }

  @Override
  public void withdraw(Fault fault) {
    withdrawal.run();
  }

  /** It is withdrawn before anybody can see it fail, or its work could still begin afterwards. */
  @Override
  protected void expire(TimeLimit limit) {
    hasExpired = true;
    try {
      withdrawal.run();
    } finally {
      fail(limit.fault("it did not end"));
    }
  }
}
