package io.roundhouse.internal.transport.bootstrap;

import io.roundhouse.internal.transport.TransportException;
import java.util.Map;

/** A process's environment. A blank variable counts as unset. */
record Variables(Map<String, String> env) {
  static int number(String what, String text, int least, int most) {
    int value = text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : -1;
    if (value < least || value > most) {
      throw new TransportException(
          "%s must be a whole number from %d to %d, not \"%s\"".formatted(what, least, most, text));
    }
    return value;
  }

  int number(String name, int least, int most) {
    return number(name, text(name), least, most);
  }

  boolean has(String name) {
    return !text(name).isEmpty();
  }

  String text(String name) {
    return env.getOrDefault(name, "").strip();
  }
}
