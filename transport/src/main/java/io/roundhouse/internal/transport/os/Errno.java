package io.roundhouse.internal.transport.os;

import java.lang.foreign.MemorySegment;

/** Linux's error numbers and their text. */
public final class Errno {
  static final int EINTR = 4;
  static final int EAGAIN = 11;
  static final int EADDRINUSE = 98;
  static final int ECONNABORTED = 103;
  static final int ECONNRESET = 104;
  static final int EINPROGRESS = 115;
  private static final int EMFILE = 24;

  private static final Libc STRERROR = Libc.returningLong("strerror");

  private Errno() {}

  public static String describe(int errno) {
    String text =
        MemorySegment.ofAddress(STRERROR.call(errno)).reinterpret(Integer.MAX_VALUE).getString(0);
    return errno == EMFILE ? text + " (raise the limit with ulimit -n)" : text;
  }
}
