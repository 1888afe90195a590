package io.roundhouse;

/**
 * Ranks disagreed on a collective call. The message says what each side called. The ranks are out
 * of step, so the communicator is revoked: its pending and later operations fail too.
 */
public final class CollectiveMismatchException extends RoundhouseException {
  private static final long serialVersionUID = 1L;

  /** The library makes these, and a test may too. */
  public CollectiveMismatchException(String message) {
    super(message, null);
  }
}
