package io.roundhouse;

import org.jspecify.annotations.Nullable;

/**
 * A failure to start or to communicate. The message names the operation, the peer and the cause.
 * Later releases may add subclasses.
 */
public class RoundhouseException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** The library makes these, and a test may too. */
  public RoundhouseException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
