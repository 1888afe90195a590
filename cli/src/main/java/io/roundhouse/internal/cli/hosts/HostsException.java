package io.roundhouse.internal.cli.hosts;

/** A list of hosts is malformed, or has no room for the job. */
public final class HostsException extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int LONGEST_QUOTE = 80;

  HostsException(String message) {
    super(message);
  }

  HostsException(String place, HostsException cause) {
    super(place + ": " + cause.getMessage(), cause);
  }

  /** Quotes the text, in a form that is safe on a terminal even if it came from a binary file. */
  static HostsException about(String text, String complaint) {
    String start = text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
    return new HostsException("'" + start.replaceAll("\\p{C}", "?") + "' " + complaint);
  }
}
