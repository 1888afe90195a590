package io.roundhouse;

import io.roundhouse.internal.wire.Fault;
import org.jspecify.annotations.Nullable;

/**
 * A failure to start or to communicate. The message names the operation, the peer and the cause.
 * Later releases may add subclasses.
 */
public sealed class RoundhouseException extends RuntimeException
    permits CancelledException,
        CollectiveMismatchException,
        ConfigurationException,
        RankFailedException,
        RevokedException,
        TimedOutException,
        TruncatedMessageException,
        WaitInterruptedException {
  private static final long serialVersionUID = 1L;

  RoundhouseException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  static RoundhouseException of(Fault fault, String operation) {
    String message = operation + " failed: " + fault.reason();
    return switch (fault.kind()) {
      case RANK_FAILED -> new RankFailedException(message, fault.rank());
      case MISMATCH -> new CollectiveMismatchException(message);
      case TRUNCATED -> new TruncatedMessageException(message);
      case CANCELLED -> new CancelledException(message);
      case REVOKED -> new RevokedException(message);
      case TIMED_OUT -> new TimedOutException(message);
      case OTHER -> new RoundhouseException(message, fault.cause());
    };
  }
}
