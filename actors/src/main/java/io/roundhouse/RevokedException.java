package io.roundhouse;

/** A rank has called {@link Communicator#revoke} on the operation's communicator. */
public final class RevokedException extends RoundhouseException {
  private static final long serialVersionUID = 1L;

  /** The library makes these, and a test may too. */
  public RevokedException(String message) {
    super(message, null);
  }
}
