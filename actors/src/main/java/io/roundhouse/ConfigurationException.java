package io.roundhouse;

/** A setting is unknown, malformed, differs between ranks, or asks for what the host lacks. */
public final class ConfigurationException extends RoundhouseException {
  private static final long serialVersionUID = 1L;

  /** The library makes these, and a test may too. */
  public ConfigurationException(String message) {
    super(message, null);
  }

  /** The library makes these, and a test may too. */
  public ConfigurationException(String message, Throwable cause) {
    super(message, cause);
  }
}
