package io.roundhouse.internal.transport;

/** A device, link or socket could not be set up or used. The message names the cause. */
public final class TransportException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public TransportException(String message) {
    super(message);
  }

  public TransportException(String message, Throwable cause) {
    super(message, cause);
  }
}
