package io.roundhouse.internal.transport.os;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.roundhouse.internal.transport.TransportException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** What can be done with any file descriptor. */
public final class Descriptors {
  private static final int F_SETFL = 4;
  private static final int F_DUPFD_CLOEXEC = 1030;

  private static final int RLIMIT_NOFILE = 7;

  /** With none left, the JVM could not even load the classes that report it. */
  private static final int MOST_LEFT_FREE = 64;

  private static final Libc GETRLIMIT = Libc.returningInt("getrlimit");
  private static final Libc CLOSE = Libc.returningInt("close");
  private static final Libc DUP2 = Libc.returningInt("dup2");
  private static final Libc FCNTL = Libc.returningInt("fcntl");

  private Descriptors() {}

  public static void close(int descriptor) {
    // Linux frees the descriptor even when interrupted, so a retry could close someone else's.
    long result = CLOSE.callOnce(descriptor, 0, 0, 0, 0, 0);
    if (result != -Errno.EINTR) {
      CLOSE.check(result);
    }
  }

  /** Returns a second descriptor for the same open file, which the caller closes. */
  public static int duplicate(int descriptor) {
    return FCNTL.checkDescriptor(FCNTL.call(descriptor, F_DUPFD_CLOEXEC, 0));
  }

  /** Gives an open file another number, which child processes inherit. */
  public static void move(int descriptor, int number) {
    DUP2.check(DUP2.call(descriptor, number));
    close(descriptor);
  }

  /** Clears the open file's other status flags. */
  public static void setNonBlocking(int descriptor) {
    FCNTL.check(FCNTL.call(descriptor, F_SETFL, Libc.NONBLOCK));
  }

  /** The kernel hands out the lowest free number, so a new descriptor shows how many are open. */
  static void requireSpare(int newest) {
    long limit = limit();
    if (newest >= limit - Math.min(MOST_LEFT_FREE, limit / 8)) {
      throw new TransportException(
          "Too many open files: " + describeLimit(), TransportException.Blame.THIS_PROCESS);
    }
  }

  static String describeLimit() {
    return "this process may have "
        + limit()
        + ", and each of its ranks needs up to 4 for each rank that it talks to, and up to 4 more for each further rail (raise the limit with ulimit -n)";
  }

  private static long limit() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment limits = arena.allocate(2 * Long.BYTES, Long.BYTES);
      GETRLIMIT.check(GETRLIMIT.call(RLIMIT_NOFILE, limits.address()));
      return limits.get(JAVA_LONG, 0);
    }
  }
}
