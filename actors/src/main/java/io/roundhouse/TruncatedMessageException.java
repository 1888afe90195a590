package io.roundhouse;

/**
 * A message was longer than its receive buffer. The message is dropped, and the buffer is
 * unchanged.
 */
public final class TruncatedMessageException extends RoundhouseException {
  private static final long serialVersionUID = 1L;

  /** The library makes these, and a test may too. */
  public TruncatedMessageException(String message) {
    super(message, null);
  }
}
