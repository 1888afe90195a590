package io.roundhouse.internal.transport.os;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;

/** A non-blocking doorbell. Any thread may use it, but none while or after it is closed. */
public final class EventFd implements AutoCloseable {
  private static final Libc EVENTFD = Libc.returningInt("eventfd");
  private static final Libc READ = Libc.returningLong("read");
  private static final Libc WRITE = Libc.returningLong("write");

  private static final long ONE = Arena.global().allocateFrom(JAVA_LONG, 1).address();
  private static final long DISCARDED = Arena.global().allocate(JAVA_LONG).address();

  private final int descriptor;
  private boolean closed;

  public EventFd() {
    this(EVENTFD.checkDescriptor(EVENTFD.call(0, Libc.CLOEXEC | Libc.NONBLOCK)));
  }

  private EventFd(int descriptor) {
    this.descriptor = descriptor;
  }

  /** Another handle on an existing doorbell. The given descriptor stays the caller's. */
  public static EventFd duplicateOf(int descriptor) {
    return new EventFd(Descriptors.duplicate(descriptor));
  }

  public int descriptor() {
    return descriptor;
  }

  /** Makes the descriptor readable until it is cleared. */
  public void signal() {
    WRITE.check(WRITE.call(descriptor, ONE, Long.BYTES));
  }

  public void clear() {
    long result = READ.call(descriptor, DISCARDED, Long.BYTES);
    if (result != -Errno.EAGAIN) {
      READ.check(result);
    }
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      Descriptors.close(descriptor);
    }
  }
}
