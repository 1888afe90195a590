package io.roundhouse.internal.cli.rank;

import io.roundhouse.internal.transport.os.Epoll;
import io.roundhouse.internal.transport.os.EventFd;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.locks.LockSupport;

/**
 * Standard input, whose other end the launcher holds. A JVM that exits waits 300 ms for any thread
 * in a system call, so from then on this one polls.
 */
final class Lifeline {
  private static final int STANDARD_INPUT = 0;
  private static final long POLL_NANOS = 20_000_000;

  private final InputStream input;
  private final Epoll epoll = new Epoll();
  private boolean readable;
  private boolean exiting;

  Lifeline(InputStream input) {
    this.input = input;
    EventFd exit = new EventFd();
    epoll.add(STANDARD_INPUT);
    epoll.add(exit.descriptor());
    try {
      Runtime.getRuntime().addShutdownHook(new Thread(exit::signal, "roundhouse-exit"));
    } catch (IllegalStateException alreadyExiting) {
      exit.signal();
    }
  }

  /** The next byte, or -1 once the launcher has gone. */
  int read() throws IOException {
    readable = input.available() > 0;
    while (!readable) {
      if (exiting) {
        LockSupport.parkNanos(POLL_NANOS);
      }
      epoll.await(
          -1,
          descriptor -> {
            readable |= descriptor == STANDARD_INPUT;
            exiting |= descriptor != STANDARD_INPUT;
          });
    }
    return input.read();
  }
}
