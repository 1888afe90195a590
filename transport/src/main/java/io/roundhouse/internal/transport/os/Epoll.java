package io.roundhouse.internal.transport.os;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;

/** A level-triggered set of descriptors. Any thread may change it; one at a time awaits it. */
public final class Epoll implements AutoCloseable {
  private static final int CTL_ADD = 1;
  private static final int CTL_DEL = 2;
  private static final int CTL_MOD = 3;
  private static final int READABLE = 1;
  private static final int WRITABLE = 4;
  private static final int FAILED_OR_HUNG_UP = 8 | 16;
  private static final int MAX_EVENTS = 64;

  // struct epoll_event is packed on x86-64 alone.
  private static final long DATA_OFFSET = System.getProperty("os.arch").equals("amd64") ? 4 : 8;
  private static final long EVENT_BYTES = DATA_OFFSET + Long.BYTES;

  private static final Libc CREATE = Libc.returningInt("epoll_create1");
  private static final Libc CONTROL = Libc.returningInt("epoll_ctl");
  private static final Libc WAIT = Libc.returningInt("epoll_wait");

  private final MemorySegment events = Arena.ofAuto().allocate(MAX_EVENTS * EVENT_BYTES, 8);
  private final MemorySegment change = Arena.ofAuto().allocate(EVENT_BYTES, 8);
  private final int epoll;
  private boolean closed;

  public Epoll() {
    epoll = CREATE.checkDescriptor(CREATE.call(Libc.CLOEXEC));
  }

  /** Readable while {@link #await} has something to report. */
  public int descriptor() {
    return epoll;
  }

  /** Reports the descriptor while it is readable, has failed or has been hung up on. */
  public void add(int descriptor) {
    control(CTL_ADD, descriptor, READABLE);
  }

  /** Sets whether an added descriptor is also reported while it is writable. */
  public void watchWritable(int descriptor, boolean watch) {
    control(CTL_MOD, descriptor, watch ? READABLE | WRITABLE : READABLE);
  }

  public void remove(int descriptor) {
    control(CTL_DEL, descriptor, 0);
  }

  /**
   * Waits for ready descriptors and returns how many it reported. It allocates nothing, and neither
   * a signal nor {@link Thread#interrupt} ends the wait.
   *
   * @param timeoutMillis -1 to wait for ever
   */
  public int await(int timeoutMillis, IntConsumer ready) {
    return await(timeoutMillis, ready, ready);
  }

  /** Reports the descriptors that have failed, or have been hung up on, apart from the others. */
  public int await(int timeoutMillis, IntConsumer ready, IntConsumer broken) {
    long startNanos = System.nanoTime();
    long result = waitOnce(timeoutMillis);
    while (result == -Errno.EINTR) {
      long waitedMillis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
      result = waitOnce(timeoutMillis < 0 ? -1 : Math.max(0, timeoutMillis - waitedMillis));
    }
    int count = WAIT.checkInt(result);
    for (int index = 0; index < count; index++) {
      boolean works = (events.get(JAVA_INT, index * EVENT_BYTES) & FAILED_OR_HUNG_UP) == 0;
      (works ? ready : broken).accept(events.get(JAVA_INT, index * EVENT_BYTES + DATA_OFFSET));
    }
    return count;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      Descriptors.close(epoll);
    }
  }

  private long waitOnce(long timeoutMillis) {
    return WAIT.callOnce(epoll, events.address(), MAX_EVENTS, timeoutMillis, 0, 0);
  }

  private synchronized void control(int operation, int descriptor, int interest) {
    change.set(JAVA_INT, 0, interest);
    change.set(JAVA_INT, DATA_OFFSET, descriptor);
    CONTROL.check(CONTROL.call(epoll, operation, descriptor, change.address()));
  }
}
