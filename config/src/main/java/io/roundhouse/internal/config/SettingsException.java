package io.roundhouse.internal.config;

/** A setting is unknown, malformed or impossible. The message names the key and the cure. */
public final class SettingsException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public SettingsException(String message) {
    super(message);
  }

  public SettingsException(String message, Throwable cause) {
    super(message, cause);
  }
}
