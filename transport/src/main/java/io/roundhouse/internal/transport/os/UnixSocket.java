package io.roundhouse.internal.transport.os;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;

/** A non-blocking stream socket in the abstract namespace, which leaves no file behind. */
public final class UnixSocket extends StreamSocket {
  /** The most descriptors that one send can pass. */
  public static final int MAX_DESCRIPTORS = 16;

  private static final short AF_UNIX = 1;

  private UnixSocket(int descriptor) {
    super(descriptor);
  }

  public static UnixSocket listen(String name, int backlog) {
    UnixSocket socket = new UnixSocket(create(AF_UNIX));
    try {
      BIND.check(socket.callWithAddress(BIND, name));
      LISTEN.check(LISTEN.call(socket.descriptor(), backlog));
      return socket;
    } catch (RuntimeException e) {
      socket.close();
      throw e;
    }
  }

  /** Returns a connected socket, or null while the listener's backlog is full. */
  public static @Nullable UnixSocket connect(String name) {
    UnixSocket socket = new UnixSocket(create(AF_UNIX));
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

  @Override
  public @Nullable UnixSocket accept() {
    int accepted = acceptDescriptor();
    return accepted < 0 ? null : new UnixSocket(accepted);
  }

  private long callWithAddress(Libc function, String name) {
    // In struct sockaddr_un, a path that starts with a zero byte is abstract.
    byte[] path = ("\0" + name).getBytes(StandardCharsets.UTF_8);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment address = arena.allocate(Short.BYTES + (long) path.length, Short.BYTES);
      address.set(JAVA_SHORT, 0, AF_UNIX);
      MemorySegment.copy(path, 0, address, JAVA_BYTE, Short.BYTES, path.length);
      return function.call(descriptor(), address.address(), address.byteSize());
    }
  }
}
