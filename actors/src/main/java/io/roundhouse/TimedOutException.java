package io.roundhouse;

/** An operation waited for another rank for longer than {@code roundhouse.timeouts.operation}. */
public final class TimedOutException extends RoundhouseException {
  private static final long serialVersionUID = 1L;

  TimedOutException(String message) {
    super(message, null);
  }
}
