package io.roundhouse.internal.transport.os;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import io.roundhouse.internal.transport.TransportException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A non-blocking stream socket in the abstract namespace, which leaves no file behind. */
public final class UnixSocket implements AutoCloseable {
  /** The most descriptors that one send can pass. */
  public static final int MAX_DESCRIPTORS = 16;

  private static final short AF_UNIX = 1;
  private static final int SOCK_STREAM = 1;
  private static final int MSG_NOSIGNAL = 0x4000;
  private static final int MSG_CMSG_CLOEXEC = 0x40000000;
  private static final int MAX_TRANSFER_BYTES = 64 * 1024;

  private static final Libc SOCKET = Libc.returningInt("socket");
  private static final Libc BIND = Libc.returningInt("bind");
  private static final Libc LISTEN = Libc.returningInt("listen");
  private static final Libc ACCEPT = Libc.returningInt("accept4");
  private static final Libc CONNECT = Libc.returningInt("connect");
  private static final Libc SEND = Libc.returningLong("sendmsg");
  private static final Libc RECEIVE = Libc.returningLong("recvmsg");

  private final int descriptor;
  private boolean closed;

  private UnixSocket(int descriptor) {
    this.descriptor = descriptor;
  }

  public static UnixSocket listen(String name, int backlog) {
    UnixSocket socket = create();
    try {
      BIND.check(socket.callWithAddress(BIND, name));
      LISTEN.check(LISTEN.call(socket.descriptor, backlog));
      return socket;
    } catch (RuntimeException e) {
      socket.close();
      throw e;
    }
  }

  /** Returns a connected socket, or null while the listener's backlog is full. */
  public static @Nullable UnixSocket connect(String name) {
    UnixSocket socket = create();
    long result = socket.callWithAddress(CONNECT, name);
    if (result == 0) {
      return socket;
    }
    socket.close();
    if (result != -Errno.EAGAIN) {
      CONNECT.check(result);
    }
    return null;
  }

  public int descriptor() {
    return descriptor;
  }

  /** Returns the next connection, or null if none waits. */
  public @Nullable UnixSocket accept() {
    long result = ACCEPT.call(descriptor, 0, 0, Libc.CLOEXEC | Libc.NONBLOCK);
    return result == -Errno.EAGAIN ? null : new UnixSocket(ACCEPT.checkInt(result));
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
      bytes.position(bytes.position() + SEND.checkInt(result));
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
      SocketMessage message = SocketMessage.toReceive(arena, data, MAX_DESCRIPTORS);
      long result = RECEIVE.call(descriptor, message.address(), MSG_CMSG_CLOEXEC);
      if (result == -Errno.EAGAIN) {
        return false;
      }
      if (result == 0 || result == -Errno.ECONNRESET) {
        throw new TransportException("the connection was closed");
      }
      space.put(data.asSlice(0, RECEIVE.check(result)).asByteBuffer());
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

  private static UnixSocket create() {
    return new UnixSocket(
        SOCKET.checkInt(SOCKET.call(AF_UNIX, SOCK_STREAM | Libc.CLOEXEC | Libc.NONBLOCK, 0)));
  }

  private long callWithAddress(Libc function, String name) {
    // In struct sockaddr_un, a path that starts with a zero byte is abstract.
    byte[] path = ("\0" + name).getBytes(StandardCharsets.UTF_8);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment address = arena.allocate(Short.BYTES + (long) path.length, Short.BYTES);
      address.set(JAVA_SHORT, 0, AF_UNIX);
      MemorySegment.copy(path, 0, address, JAVA_BYTE, Short.BYTES, path.length);
      return function.call(descriptor, address.address(), address.byteSize());
    }
  }
}
