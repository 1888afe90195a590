package io.roundhouse.internal.transport.launcher;

import io.roundhouse.internal.transport.TransportException;
import java.util.HashMap;
import java.util.Map;

/** One line from a PMI-1 launcher: {@code cmd=get_result rc=0 value=...}, in any order. */
final class PmiReply {
  private static final int MAX_SHOWN_CHARACTERS = 200;

  private final String line;
  private final Map<String, String> fields = new HashMap<>();

  private PmiReply(String line) {
    this.line = line;
    // Words without a name belong to a message with spaces in it.
    for (String word : line.strip().split("\\s+", -1)) {
      int equals = word.indexOf('=');
      if (equals > 0) {
        fields.putIfAbsent(word.substring(0, equals), word.substring(equals + 1));
      }
    }
  }

  /**
   * @throws TransportException unless the line is that command, and reports success
   */
  static PmiReply parse(String line, String command) {
    PmiReply reply = new PmiReply(line);
    if (!reply.text("cmd").equals(command)) {
      throw reply.malformed("is not cmd=" + command);
    }
    if (!reply.fields.getOrDefault("rc", "0").equals("0")) {
      throw new TransportException("the launcher refused a PMI request: " + reply);
    }
    return reply;
  }

  String text(String name) {
    String value = fields.getOrDefault(name, "");
    if (value.isEmpty()) {
      throw malformed("lacks " + name);
    }
    return value;
  }

  int number(String name) {
    String value = text(name);
    if (!value.matches("[0-9]{1,9}")) {
      throw malformed("has no number for " + name);
    }
    return Integer.parseInt(value);
  }

  TransportException malformed(String fault) {
    return new TransportException("the launcher's PMI reply %s: %s".formatted(fault, this));
  }

  /** Fit for a log: short, printable, and without values, since one of them is the secret. */
  @Override
  public String toString() {
    String shown =
        line.replaceAll("value=.*", "value=...")
            .replaceAll("\\p{XDigit}{16,}", "...")
            .replaceAll("\\P{Print}", "?");
    return '"' + shown.substring(0, Math.min(shown.length(), MAX_SHOWN_CHARACTERS)) + '"';
  }
}
