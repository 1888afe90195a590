package io.roundhouse.internal.transport.meeting;

import io.roundhouse.internal.transport.TransportException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A process's environment. A blank variable counts as unset. */
public record Variables(Map<String, String> env) {
  public static final String RANK = "ROUNDHOUSE_RANK";
  public static final String SIZE = "ROUNDHOUSE_SIZE";
  public static final String RENDEZVOUS = "ROUNDHOUSE_RENDEZVOUS";
  public static final String JOB = "ROUNDHOUSE_JOB";
  public static final String SECRET = "ROUNDHOUSE_SECRET";
  public static final String SECRET_ON_STANDARD_INPUT = "stdin";
  public static final String SECRET_FILE = "ROUNDHOUSE_SECRET_FILE";

  static int number(String what, String text, int least, int most) {
    int value = text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : -1;
    if (value < least || value > most) {
      throw new TransportException(
          "%s must be a whole number from %d to %d, not \"%s\"".formatted(what, least, most, text));
    }
    return value;
  }

  public int number(String name, int least, int most) {
    return number(name, text(name), least, most);
  }

  /** Leaves these variables out, if all are just as in the other environment. */
  public Variables withoutIfAsIn(Variables other, List<String> names) {
    Map<String, String> rest = new HashMap<>(env);
    if (names.stream().allMatch(name -> text(name).equals(other.text(name)))) {
      names.forEach(rest::remove);
    }
    return new Variables(rest);
  }

  public boolean has(String name) {
    return !text(name).isEmpty();
  }

  public String text(String name) {
    return env.getOrDefault(name, "").strip();
  }
}
