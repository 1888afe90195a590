package io.roundhouse.internal.transport.os;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.roundhouse.internal.transport.TransportException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * A stream socket that the process was started with. Like standard input it is never closed, and
 * its flags are left alone. Each call waits for a limited time.
 */
public record InheritedSocket(int descriptor) {
  private static final short POLLIN = 1;
  private static final short POLLOUT = 4;
  private static final int MSG_DONTWAIT = 0x40;
  private static final int MSG_NOSIGNAL = 0x4000;
  private static final int RECEIVE_BYTES = 4096;

  private static final Libc POLL = Libc.returningInt("poll");
  private static final Libc SEND = Libc.returningLong("send");
  private static final Libc RECEIVE = Libc.returningLong("recv");

  /** Sends in one system call, and returns how many bytes went: 0 if there was no room in time. */
  public int send(byte[] bytes, int timeoutMillis) {
    try (Arena arena = Arena.ofConfined()) {
      await(arena, POLLOUT, timeoutMillis);
      MemorySegment data = arena.allocateFrom(JAVA_BYTE, bytes);
      long result =
          SEND.call(descriptor, data.address(), bytes.length, MSG_DONTWAIT | MSG_NOSIGNAL);
      return result == -Errno.EAGAIN ? 0 : SEND.checkInt(result);
    }
  }

  /**
   * Returns the next bytes: none if nothing came in time.
   *
   * @throws TransportException at the end of the stream
   */
  public byte[] receive(int timeoutMillis) {
    try (Arena arena = Arena.ofConfined()) {
      await(arena, POLLIN, timeoutMillis);
      MemorySegment data = arena.allocate(RECEIVE_BYTES);
      long result = RECEIVE.call(descriptor, data.address(), RECEIVE_BYTES, MSG_DONTWAIT);
      if (result == 0 || result == -Errno.ECONNRESET) {
        throw new TransportException("the connection was closed");
      }
      long count = result == -Errno.EAGAIN ? 0 : RECEIVE.check(result);
      return data.asSlice(0, count).toArray(JAVA_BYTE);
    }
  }

  private void await(Arena arena, short events, int timeoutMillis) {
    // struct pollfd: the descriptor, the events wanted, the events that came.
    MemorySegment watched = arena.allocate(Integer.BYTES + 2 * Short.BYTES, Integer.BYTES);
    watched.set(JAVA_INT, 0, descriptor);
    watched.set(JAVA_SHORT, Integer.BYTES, events);
    long result = POLL.callOnce(watched.address(), 1, timeoutMillis, 0, 0, 0);
    if (result != -Errno.EINTR) {
      POLL.check(result);
    }
  }
}
