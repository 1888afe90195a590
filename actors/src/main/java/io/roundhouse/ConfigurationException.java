package io.roundhouse;

/** A setting is unknown, malformed, differs between ranks, or asks for what the host lacks. */
public final class ConfigurationException extends RoundhouseException {
  private static final long serialVersionUID = 1L;

  ConfigurationException(String message) {
    super(message, null);
  }

  ConfigurationException(String message, Throwable cause) {
    super(message, cause);
  }
}
