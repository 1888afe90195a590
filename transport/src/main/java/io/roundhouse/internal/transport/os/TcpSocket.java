package io.roundhouse.internal.transport.os;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.roundhouse.internal.transport.ListenAddress;
import io.roundhouse.internal.transport.TransportException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * A TCP socket with TCP_NODELAY. Reads and writes of native addresses allocate nothing. They return
 * 0 where they would block, and throw {@link TransportException} once the stream has ended.
 */
public final class TcpSocket extends StreamSocket {
  private static final int SOL_SOCKET = 1;
  private static final int SO_REUSEADDR = 2;
  private static final int SO_LINGER = 13;
  private static final int SO_RCVLOWAT = 18;
  private static final int IPPROTO_IP = 0;
  private static final int IP_BIND_ADDRESS_NO_PORT = 24;
  private static final int IPPROTO_TCP = 6;
  private static final int TCP_NODELAY = 1;
  private static final int SO_KEEPALIVE = 9;
  private static final int TCP_KEEPIDLE = 4;
  private static final int TCP_KEEPINTVL = 5;
  private static final int TCP_KEEPCNT = 6;
  private static final int TCP_INFO = 11;
  private static final int TCP_CONGESTION = 13;

  /** Where struct tcp_info has tcpi_min_rtt. */
  private static final int LEAST_ROUND_TRIP_MICROS = 148;

  private static final int KEEPALIVE_SECONDS = 60;
  private static final int MOST_KEEPALIVE_PROBES = 127;
  private static final int SIOCOUTQ = 0x5411;
  private static final int MSG_MORE = 0x8000;

  private static final Libc SET_OPTION = Libc.returningInt("setsockopt");
  private static final Libc GET_OPTION = Libc.returningInt("getsockopt");
  private static final Libc GET_NAME = Libc.returningInt("getsockname");
  private static final Libc IOCTL = Libc.returningInt("ioctl");
  private static final Libc WRITE = Libc.returningLong("send");
  private static final Libc READ = Libc.returningLong("recv");

  /** An int and then a zero, which is also a struct linger with no time. */
  private static final ThreadLocal<MemorySegment> ARGUMENT =
      ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(JAVA_INT, 2));

  private TcpSocket(int descriptor) {
    super(descriptor);
  }

  /** Listens on the first free port of the range. */
  public static TcpSocket listen(ListenAddress address, int backlog) {
    String refusal = "cannot listen on " + address.bind().getHostAddress() + ": ";
    for (int port = address.firstPort(); port <= address.lastPort(); port++) {
      TcpSocket socket = new TcpSocket(create(InetAddresses.family(address.bind())));
      try {
        // Accepted sockets inherit these.
        socket.setUsualOptions();
        socket.unpaceIfLoopback(address.bind());
        socket.set(SOL_SOCKET, SO_REUSEADDR, 1);
        long result = socket.callWithAddress(BIND, address.bind(), port);
        if (result == 0) {
          result = LISTEN.call(socket.descriptor(), backlog);
        }
        if (result != -Errno.EADDRINUSE) {
          check(result);
          return socket;
        }
        socket.close();
      } catch (TransportException e) {
        socket.close();
        throw new TransportException(refusal + e.getMessage(), e);
      }
    }
    String range = address.lastPort() == 0 ? "" : " from %s to %s (widen the range)";
    throw new TransportException(
        refusal + "no port is free" + range.formatted(address.firstPort(), address.lastPort()));
  }

  /**
   * Starts to connect. Until that is done, writes find no room; if it fails, they throw the cause.
   *
   * @param source null to leave it to the routing table
   */
  public static TcpSocket dial(InetSocketAddress target, @Nullable InetAddress source) {
    TcpSocket socket = new TcpSocket(create(InetAddresses.family(target.getAddress())));
    try {
      socket.setUsualOptions();
      socket.unpaceIfLoopback(target.getAddress());
      if (source != null) {
        // Without this, each connection would use up a port for all destinations.
        socket.set(IPPROTO_IP, IP_BIND_ADDRESS_NO_PORT, 1);
        check(socket.callWithAddress(BIND, source, 0));
      }
      long result = socket.callWithAddress(CONNECT, target.getAddress(), target.getPort());
      if (result != -Errno.EINPROGRESS) {
        check(result);
      }
      return socket;
    } catch (TransportException e) {
      socket.close();
      throw e;
    }
  }

  @Override
  public @Nullable TcpSocket accept() {
    int accepted = acceptDescriptor();
    return accepted < 0 ? null : new TcpSocket(accepted);
  }

  public int localPort() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment struct = arena.allocate(InetAddresses.STRUCT_BYTES, 4);
      MemorySegment length = arena.allocateFrom(JAVA_INT, InetAddresses.STRUCT_BYTES);
      GET_NAME.check(GET_NAME.call(descriptor(), struct.address(), length.address()));
      return InetAddresses.portOf(struct);
    }
  }

  public int write(long address, int bytes) {
    return moved(WRITE.call(descriptor(), address, bytes, MSG_NOSIGNAL));
  }

  public int write(BufferPair buffers) {
    return moved(SEND.call(descriptor(), buffers.address(), MSG_NOSIGNAL));
  }

  /** Lets the kernel keep these bytes back until the next write, to send them together. */
  public int writePrefix(BufferPair buffers) {
    return moved(SEND.call(descriptor(), buffers.address(), MSG_NOSIGNAL | MSG_MORE));
  }

  /** Writes a bounded amount of a heap array's part. */
  public int write(MemorySegment array) {
    return moved(ArrayCalls.call(WRITE, descriptor(), array, MSG_NOSIGNAL));
  }

  /** Reads a bounded amount of what has come into a heap array's part. */
  public int read(MemorySegment array) {
    return received(ArrayCalls.call(READ, descriptor(), array, 0));
  }

  public int read(long address, int bytes) {
    return received(READ.call(descriptor(), address, bytes, 0));
  }

  public int read(BufferPair buffers) {
    return received(RECEIVE.call(descriptor(), buffers.address(), 0));
  }

  /**
   * Makes the socket count as readable only once this much waits, or the kernel is short of room.
   */
  public void setReadableFrom(int bytes) {
    set(SOL_SOCKET, SO_RCVLOWAT, bytes);
  }

  /**
   * Loopback has no congestion, but a host's BBR would pace it, and an exchange of a few megabytes
   * then takes twice as long. The pacing stays unless this comes before the connection.
   */
  private void unpaceIfLoopback(InetAddress address) {
    if (address.isLoopbackAddress()) {
      try (Arena arena = Arena.ofConfined()) {
        // Unless the host forbids it, every user may choose this one.
        MemorySegment name = arena.allocateFrom("reno");
        SET_OPTION.call(
            descriptor(), IPPROTO_TCP, TCP_CONGESTION, name.address(), name.byteSize(), 0);
      }
    }
  }

  /** 0 if the kernel has none. */
  public long shortestRoundTripNanos() {
    MemorySegment info =
        Arena.ofAuto().allocate(LEAST_ROUND_TRIP_MICROS + Integer.BYTES, Long.BYTES);
    MemorySegment length = ARGUMENT.get();
    length.set(JAVA_INT, 0, (int) info.byteSize());
    GET_OPTION.check(
        GET_OPTION.call(descriptor(), IPPROTO_TCP, TCP_INFO, info.address(), length.address(), 0));
    return 1000L * Math.max(0, info.get(JAVA_INT, LEAST_ROUND_TRIP_MICROS));
  }

  /** Makes closing, also by the death of the process, discard what is unsent and reset the peer. */
  public void resetOnClose() {
    set(SOL_SOCKET, SO_LINGER, 1);
  }

  /** Whether the other host has yet to acknowledge something that was written. */
  public boolean hasUnacknowledged() {
    MemorySegment count = ARGUMENT.get();
    IOCTL.check(IOCTL.call(descriptor(), SIOCOUTQ, count.address()));
    return count.get(JAVA_INT, 0) > 0;
  }

  /**
   * Firewalls forget a connection that is idle for some minutes. The probes are not for failing it.
   */
  private void setUsualOptions() {
    set(IPPROTO_TCP, TCP_NODELAY, 1);
    set(SOL_SOCKET, SO_KEEPALIVE, 1);
    set(IPPROTO_TCP, TCP_KEEPIDLE, KEEPALIVE_SECONDS);
    set(IPPROTO_TCP, TCP_KEEPINTVL, KEEPALIVE_SECONDS);
    set(IPPROTO_TCP, TCP_KEEPCNT, MOST_KEEPALIVE_PROBES);
  }

  private static int received(long result) {
    if (result == 0) {
      throw new TransportException("the connection was closed");
    }
    return moved(result);
  }

  private static int moved(long result) {
    return result == -Errno.EAGAIN ? 0 : (int) check(result);
  }

  private void set(int level, int option, int value) {
    MemorySegment argument = ARGUMENT.get();
    argument.set(JAVA_INT, 0, value);
    SET_OPTION.check(
        SET_OPTION.call(descriptor(), level, option, argument.address(), argument.byteSize(), 0));
  }

  private long callWithAddress(Libc function, InetAddress address, int port) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment struct = InetAddresses.toStruct(arena, address, port);
      return function.call(descriptor(), struct.address(), struct.byteSize());
    }
  }
}
