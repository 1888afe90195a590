package mpi;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** The values that a program has attached to a communicator or a datatype, by key. */
final class Attributes {
  private static final AtomicInteger NEXT_KEY = new AtomicInteger(MPI.UNIVERSE_SIZE + 1);
  private static final Set<Integer> KEYS = ConcurrentHashMap.newKeySet();

  private final Map<Integer, @Nullable Object> values = new HashMap<>(0);

  static int createKey() {
    int key = NEXT_KEY.getAndIncrement();
    KEYS.add(key);
    return key;
  }

  static void freeKey(int key) {
    if (!KEYS.remove(key)) {
      throw invalid(key);
    }
  }

  synchronized void predefine(Map<Integer, Integer> environment) {
    values.putAll(environment);
  }

  synchronized void copyTo(Attributes other) {
    other.values.putAll(values);
  }

  synchronized void set(int key, @Nullable Object value) {
    if (!KEYS.contains(key)) {
      throw invalid(key);
    }
    values.put(key, value);
  }

  synchronized @Nullable Object get(int key) {
    if (!isPredefined(key)) {
      requireKnown(key);
    }
    return values.get(key);
  }

  synchronized void delete(int key) {
    requireKnown(key);
    values.remove(key);
  }

  /** A key that has been freed stays valid where it has a value. */
  private void requireKnown(int key) {
    if (isPredefined(key) || !(KEYS.contains(key) || values.containsKey(key))) {
      throw invalid(key);
    }
  }

  private static boolean isPredefined(int key) {
    return key >= MPI.TAG_UB && key <= MPI.UNIVERSE_SIZE;
  }

  private static MPIException invalid(int key) {
    return new MPIException(
        MPI.ERR_KEYVAL,
        "The key "
            + key
            + (isPredefined(key)
                ? " is predefined, and can only be read"
                : " was not made by createKeyval, or has been freed"));
  }
}
