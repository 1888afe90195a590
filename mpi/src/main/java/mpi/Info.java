package mpi;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Hints as pairs of strings. Roundhouse keeps them, and takes its own from its settings. */
public final class Info implements Freeable, Cloneable {
  private final Map<String, String> values = new LinkedHashMap<>();
  private boolean freed;

  public Info() {}

  static Info none() {
    Info none = new Info();
    none.free();
    return none;
  }

  static Info copyOf(@Nullable Info info) {
    return info == null || info.isNull() ? new Info() : info.dup();
  }

  public synchronized void set(String key, String value) {
    requireLength(MPI.ERR_INFO_KEY, "key", key, 1, MPI.MAX_INFO_KEY);
    requireLength(MPI.ERR_INFO_VALUE, "value", value, 0, MPI.MAX_INFO_VAL);
    values().put(key, value);
  }

  /** Returns null if the key has no value. */
  public synchronized @Nullable String get(String key) {
    return values().get(key);
  }

  public synchronized void delete(String key) {
    if (values().remove(key) == null) {
      throw new MPIException(MPI.ERR_INFO_NOKEY, "The Info has no key \"" + key + "\"");
    }
  }

  public synchronized int size() {
    return values().size();
  }

  public synchronized String getKey(int i) {
    if (i < 0 || i >= size()) {
      throw new MPIException(
          MPI.ERR_ARG, "The Info has %d keys, and none with the number %d".formatted(size(), i));
    }
    return List.copyOf(values.keySet()).get(i);
  }

  @Override
  public Info clone() {
    return dup();
  }

  public synchronized Info dup() {
    Info copy = new Info();
    copy.values.putAll(values());
    return copy;
  }

  @Override
  public synchronized void free() {
    freed = true;
  }

  public synchronized boolean isNull() {
    return freed;
  }

  /** The environment's values may be longer than a program's. */
  synchronized void predefine(Map<String, String> environment) {
    values.putAll(environment);
  }

  private Map<String, String> values() {
    if (freed) {
      throw new MPIException(MPI.ERR_INFO, "The Info is null, or has been freed");
    }
    return values;
  }

  private static void requireLength(
      int errorClass, String name, @Nullable String text, int least, int most) {
    if (text == null || text.length() < least || text.length() > most) {
      throw new MPIException(
          errorClass, "An Info's %s has %d to %d characters".formatted(name, least, most));
    }
  }
}
