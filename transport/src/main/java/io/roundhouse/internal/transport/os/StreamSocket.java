package io.roundhouse.internal.transport.os;

import io.roundhouse.internal.transport.TransportException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A non-blocking stream socket or its listener. Only a Unix socket passes descriptors. */
public abstract sealed class StreamSocket implements AutoCloseable permits TcpSocket, UnixSocket {
  static final int MSG_NOSIGNAL = 0x4000;

  static final Libc BIND = Libc.returningInt("bind");
  static final Libc LISTEN = Libc.returningInt("listen");
  static final Libc CONNECT = Libc.returningInt("connect");
  static final Libc SEND = Libc.returningLong("sendmsg");
  static final Libc RECEIVE = Libc.returningLong("recvmsg");

  private static final Libc SOCKET = Libc.returningInt("socket");
  private static final Libc ACCEPT = Libc.returningInt("accept4");

  private static final int SOCK_STREAM = 1;
  private static final int MSG_CMSG_CLOEXEC = 0x40000000;
  private static final int MAX_TRANSFER_BYTES = 64 * 1024;

  private final int descriptor;
  private boolean closed;

  StreamSocket(int descriptor) {
    this.descriptor = descriptor;
  }

  static int create(int family) {
    return SOCKET.checkDescriptor(
        SOCKET.call(family, SOCK_STREAM | Libc.CLOEXEC | Libc.NONBLOCK, 0));
  }

  public int descriptor() {
    return descriptor;
  }

  /** Returns the next connection, or null if none waits. */
  public abstract @Nullable StreamSocket accept();

  /** Returns -1 if no connection waits. */
  int acceptDescriptor() {
    // Asked first, since a caller that is hung up on would take this rank for dead.
    Descriptors.close(Descriptors.duplicate(descriptor));
    long result = ACCEPT.call(descriptor, 0, 0, Libc.CLOEXEC | Libc.NONBLOCK);
    return result == -Errno.EAGAIN || result == -Errno.ECONNABORTED ? -1 : ACCEPT.checkInt(result);
  }

  /**
   * Sends some of the remaining bytes, with copies of the descriptors.
   *
   * @return false if there is no room, and nothing was sent
   */
  public boolean send(ByteBuffer bytes, List<Integer> descriptors) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment data = arena.allocate(Math.min(bytes.remaining(), MAX_TRANSFER_BYTES));
      MemorySegment.copy(MemorySegment.ofBuffer(bytes), 0, data, 0, data.byteSize());
      SocketMessage message = SocketMessage.toSend(arena, data, descriptors);
      long result = SEND.call(descriptor, message.address(), MSG_NOSIGNAL);
      if (result == -Errno.EAGAIN) {
        return false;
      }
      bytes.position(bytes.position() + (int) check(result));
      return true;
    }
  }

  /**
   * Fills some of the remaining space, and adds the descriptors that came with those bytes to a
   * list. They are the caller's to close, even if this throws.
   *
   * @return false if nothing waits
   * @throws TransportException at the end of the stream
   */
  public boolean receive(ByteBuffer space, List<Integer> descriptors) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment data = arena.allocate(Math.min(space.remaining(), MAX_TRANSFER_BYTES));
      SocketMessage message = SocketMessage.toReceive(arena, data, UnixSocket.MAX_DESCRIPTORS);
      long result = RECEIVE.call(descriptor, message.address(), MSG_CMSG_CLOEXEC);
      if (result == -Errno.EAGAIN) {
        return false;
      }
      if (result == 0 || result == -Errno.ECONNRESET) {
        throw new TransportException("the connection was closed");
      }
      space.put(data.asSlice(0, check(result)).asByteBuffer());
      message.takeDescriptors(descriptors);
      return true;
    }
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      Descriptors.close(descriptor);
    }
  }

  /** The user needs the cause, not the name of the call that happened to meet it. */
  static long check(long result) {
    if (result < 0) {
      throw Errno.exception("", (int) -result);
    }
    return result;
  }
}
