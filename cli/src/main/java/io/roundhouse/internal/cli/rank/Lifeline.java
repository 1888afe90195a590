package io.roundhouse.internal.cli.rank;

import io.roundhouse.internal.transport.os.Descriptors;
import io.roundhouse.internal.transport.os.Epoll;
import io.roundhouse.internal.transport.os.EventFd;
import io.roundhouse.internal.transport.os.Pipe;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.concurrent.locks.LockSupport;

/**
 * A pipe whose other end the launcher holds. It comes as standard input, unless that is the
 * launcher's own. A JVM that exits waits 300 ms for any thread in a system call, so from then on
 * this one polls.
 */
public final class Lifeline extends InputStream {
  /** Names the pipe, for a rank that has the launcher's standard input. */
  public static final String PATH_PROPERTY = "io.roundhouse.launcher.lifeline";

  static final int STANDARD_INPUT = 0;

  private static final long POLL_NANOS = 20_000_000;

  private final String path = System.getProperty(PATH_PROPERTY, "");
  private final int descriptor =
      path.isEmpty() ? Descriptors.duplicate(STANDARD_INPUT) : Pipe.openReadEnd(path);
  private final Epoll epoll = new Epoll();
  private ByteBuffer unread = ByteBuffer.allocate(0);
  private boolean readable;
  private boolean exiting;

  Lifeline() {
    EventFd exit = new EventFd();
    epoll.add(descriptor);
    epoll.add(exit.descriptor());
    try {
      Runtime.getRuntime().addShutdownHook(new Thread(exit::signal, "roundhouse-exit"));
    } catch (IllegalStateException alreadyExiting) {
      exit.signal();
    }
  }

  boolean cameAsStandardInput() {
    return path.isEmpty();
  }

  @Override
  public int read() {
    return fill() ? Byte.toUnsignedInt(unread.get()) : -1;
  }

  @Override
  public int read(byte[] into, int offset, int length) {
    if (length > 0 && !fill()) {
      return -1;
    }
    int count = Math.min(length, unread.remaining());
    unread.get(into, offset, count);
    return count;
  }

  /** Returns false once the launcher has gone. */
  private boolean fill() {
    if (unread.hasRemaining()) {
      return true;
    }
    for (readable = false; !readable; ) {
      if (exiting) {
        LockSupport.parkNanos(POLL_NANOS);
      }
      epoll.await(
          -1,
          ready -> {
            readable |= ready == descriptor;
            exiting |= ready != descriptor;
          });
    }
    unread = ByteBuffer.wrap(Pipe.read(descriptor));
    return unread.hasRemaining();
  }
}
