package io.roundhouse.internal.cli.launch;

/** A job cannot be started as it was asked for. The message is all that the user sees. */
public final class LaunchException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public LaunchException(String message) {
    super(message);
  }

  public LaunchException(String message, Throwable cause) {
    super(message, cause);
  }
}
