package io.roundhouse.internal.transport.os;

import io.roundhouse.internal.transport.TransportException;
import java.lang.foreign.MemorySegment;

/** Linux's error numbers and their text. */
public final class Errno {
  static final int EINTR = 4;
  static final int EAGAIN = 11;
  static final int EADDRINUSE = 98;
  static final int ECONNABORTED = 103;
  static final int ECONNRESET = 104;
  static final int EINPROGRESS = 115;
  static final int ENOMEM = 12;
  private static final int ENFILE = 23;
  private static final int EMFILE = 24;
  private static final int ENETUNREACH = 101;
  private static final int ENOBUFS = 105;
  private static final int ETOOMANYREFS = 109;
  private static final int ETIMEDOUT = 110;
  private static final int EHOSTUNREACH = 113;

  private static final Libc STRERROR = Libc.returningLong("strerror");

  private Errno() {}

  public static String describe(int errno) {
    String text =
        MemorySegment.ofAddress(STRERROR.call(errno)).reinterpret(Integer.MAX_VALUE).getString(0);
    return switch (errno) {
      case EMFILE -> text + ": " + Descriptors.describeLimit();
      case ETOOMANYREFS ->
          "this user's processes have more descriptors on their way to each other than this one may open: "
              + Descriptors.describeLimit();
      default -> text;
    };
  }

  static TransportException exception(String prefix, int errno) {
    return new TransportException(
        prefix + describe(errno),
        switch (errno) {
          case EMFILE, ENFILE, ENOMEM, ENOBUFS, ETOOMANYREFS ->
              TransportException.Blame.THIS_PROCESS;
          case ENETUNREACH, ETIMEDOUT, EHOSTUNREACH -> TransportException.Blame.NETWORK;
          default -> TransportException.Blame.OTHER;
        });
  }
}
