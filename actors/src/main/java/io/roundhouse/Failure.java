package io.roundhouse;

import io.roundhouse.internal.wire.Fault;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Why a request has failed. An exception costs far more than a cancelled receive, so it is made
 * only when somebody asks.
 */
final class Failure {
  private record Unmade(Fault fault, Object operation) {}

  private @Nullable Unmade unmade;
  private @Nullable Throwable cause;

  Failure(Throwable cause) {
    this.cause = cause;
  }

  Failure(Fault fault, Object operation) {
    unmade = new Unmade(fault, operation);
  }

  synchronized Throwable cause() {
    if (unmade != null) {
      cause = RoundhouseException.of(unmade.fault, unmade.operation.toString());
      unmade = null;
    }
    return Objects.requireNonNull(cause);
  }
}
