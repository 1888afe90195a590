package io.roundhouse.internal.cli.threads;

import io.roundhouse.internal.transport.meeting.Variables;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * What a rank's classes call in place of the JDK's members of the same names, which would affect
 * the whole JVM. {@link Redirection} sends them here.
 */
public final class OwnSystem {
  private record Assignment(int rank, String value) {}

  private static final Map<String, Assignment> PROPERTIES = new ConcurrentHashMap<>();

  private OwnSystem() {}

  public static PrintStream out() {
    return ThreadRank.ofCaller().out;
  }

  public static PrintStream err() {
    return ThreadRank.ofCaller().err;
  }

  public static InputStream in() {
    return ThreadRank.ofCaller().in;
  }

  public static void setOut(PrintStream stream) {
    ThreadRank.ofCaller().out = stream;
  }

  public static void setErr(PrintStream stream) {
    ThreadRank.ofCaller().err = stream;
  }

  public static void setIn(InputStream stream) {
    ThreadRank.ofCaller().in = stream;
  }

  /** The JDK's reader keeps what it has read ahead, which is rank 0's. */
  public static @Nullable String readln() {
    return ThreadRank.ofCaller().rank == 0 ? IO.readln() : null;
  }

  public static @Nullable String readln(String prompt) {
    out().print(prompt);
    return readln();
  }

  public static void exit(int exitCode) {
    ThreadRank.ofCaller().exit(exitCode);
  }

  public static void exit(Runtime runtime, int exitCode) {
    exit(exitCode);
  }

  public static void addShutdownHook(Runtime runtime, Thread hook) {
    ThreadRank.ofCaller().hooks.add(hook);
  }

  public static boolean removeShutdownHook(Runtime runtime, Thread hook) {
    return ThreadRank.ofCaller().hooks.remove(hook);
  }

  public static void setDefaultUncaughtExceptionHandler(
      Thread.@Nullable UncaughtExceptionHandler handler) {
    ThreadRank.ofCaller().handler = handler;
  }

  public static Thread.@Nullable UncaughtExceptionHandler getDefaultUncaughtExceptionHandler() {
    return ThreadRank.ofCaller().handler;
  }

  public static Map<String, String> getenv() {
    return ThreadRank.ofCaller().environment;
  }

  public static @Nullable String getenv(String name) {
    return name.equals(Variables.RANK) || name.equals(Variables.SIZE)
        ? getenv().get(name)
        : System.getenv(name);
  }

  /** Ranks may all set a property alike, and one alone may change it. */
  public static @Nullable String setProperty(String key, String value) {
    int rank = ThreadRank.ofCaller().rank;
    PROPERTIES.merge(
        key,
        new Assignment(rank, value),
        (earlier, mine) -> {
          if (earlier.rank != rank && !earlier.value.equals(value)) {
            throw new IllegalStateException(
                "Ranks %d and %d give the system property %s different values, but they share a JVM and so its properties. Keep the value in a static field, or run the ranks as processes."
                    .formatted(earlier.rank, rank, key));
          }
          return earlier.rank == rank ? mine : earlier;
        });
    return System.setProperty(key, value);
  }
}
