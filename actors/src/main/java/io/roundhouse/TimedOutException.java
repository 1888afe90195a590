package io.roundhouse;

/**
 * An operation waited for another rank for longer than {@code roundhouse.timeouts.operation}, or
 * than the limit given to {@link Request#orTimeout}.
 */
public final class TimedOutException extends RoundhouseException {
  private static final long serialVersionUID = 1L;

  /** The library makes these, and a test may too. */
  public TimedOutException(String message) {
    super(message, null);
  }
}
