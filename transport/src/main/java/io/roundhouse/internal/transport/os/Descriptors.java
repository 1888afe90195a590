package io.roundhouse.internal.transport.os;

/** What can be done with any file descriptor. */
public final class Descriptors {
  private static final int F_SETFL = 4;
  private static final int F_DUPFD_CLOEXEC = 1030;

  private static final Libc CLOSE = Libc.returningInt("close");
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
    return FCNTL.checkInt(FCNTL.call(descriptor, F_DUPFD_CLOEXEC, 0));
  }

  /** Clears the open file's other status flags. */
  public static void setNonBlocking(int descriptor) {
    FCNTL.check(FCNTL.call(descriptor, F_SETFL, Libc.NONBLOCK));
  }
}
