package io.roundhouse;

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

  /** The library makes these, and a test may too. */
  public RoundhouseException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
