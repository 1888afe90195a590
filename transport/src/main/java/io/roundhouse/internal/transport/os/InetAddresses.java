package io.roundhouse.internal.transport.os;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.ByteOrder;

/** IP addresses as bytes, as text, and as struct sockaddr_in or sockaddr_in6. */
public final class InetAddresses {
  static final int STRUCT_BYTES = 28;

  private static final short AF_INET = 2;
  private static final short AF_INET6 = 10;
  private static final ValueLayout.OfShort PORT = JAVA_SHORT.withOrder(ByteOrder.BIG_ENDIAN);
  private static final long PORT_OFFSET = 2;
  private static final long IPV4_OFFSET = 4;
  private static final long IPV6_OFFSET = 8;

  private InetAddresses() {}

  public static InetAddress of(byte[] bytes) {
    try {
      return InetAddress.getByAddress(bytes);
    } catch (UnknownHostException e) {
      throw new IllegalArgumentException(bytes.length + " bytes are not an IP address", e);
    }
  }

  public static String describe(InetSocketAddress endpoint) {
    InetAddress address = endpoint.getAddress();
    return (address instanceof Inet4Address ? "%s:%s" : "[%s]:%s")
        .formatted(address.getHostAddress(), endpoint.getPort());
  }

  static short family(InetAddress address) {
    return address instanceof Inet4Address ? AF_INET : AF_INET6;
  }

  static MemorySegment toStruct(Arena arena, InetAddress address, int port) {
    MemorySegment struct = arena.allocate(STRUCT_BYTES, 4);
    struct.set(JAVA_SHORT, 0, family(address));
    struct.set(PORT, PORT_OFFSET, (short) port);
    byte[] bytes = address.getAddress();
    long offset = address instanceof Inet4Address ? IPV4_OFFSET : IPV6_OFFSET;
    MemorySegment.copy(bytes, 0, struct, JAVA_BYTE, offset, bytes.length);
    return struct;
  }

  static int portOf(MemorySegment struct) {
    return Short.toUnsignedInt(struct.get(PORT, PORT_OFFSET));
  }
}
