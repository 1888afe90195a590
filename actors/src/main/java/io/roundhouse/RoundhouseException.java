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
      case RANK_FAILED, RANK_SILENT -> new RankFailedException(message, fault.rank());
      case MISMATCH -> new CollectiveMismatchException(message);
      case TRUNCATED -> new TruncatedMessageException(message);
      case CANCELLED -> new CancelledException(message);
      case REVOKED -> new RevokedException(message);
      case TIMED_OUT -> new TimedOutException(message);
      case OTHER, CLOSED -> new RoundhouseException(message, fault.cause());
    };
  }

  /** It was made on the event loop, and several threads may join the request that it ended. */
  RoundhouseException withCallersStack() {
    String message = String.valueOf(getMessage());
    return switch (this) {
      case RankFailedException failed -> new RankFailedException(message, failed.rank());
      case CollectiveMismatchException _ -> new CollectiveMismatchException(message);
      case TruncatedMessageException _ -> new TruncatedMessageException(message);
      case CancelledException _ -> new CancelledException(message);
      case RevokedException _ -> new RevokedException(message);
      case TimedOutException _ -> new TimedOutException(message);
      case ConfigurationException _, WaitInterruptedException _ -> this;
      default -> new RoundhouseException(message, getCause());
    };
  }
}
