package io.roundhouse.internal.transport.verbs;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.roundhouse.internal.transport.os.InetAddresses;
import io.roundhouse.internal.transport.os.Subnet;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A port's 128-bit global address. On RoCE it is an IPv6 address, or a mapped IPv4 one. */
record Gid(long prefix, long suffix) {
  private static final ValueLayout.OfLong HALF = JAVA_LONG.withOrder(ByteOrder.BIG_ENDIAN);

  static Gid read(MemorySegment memory) {
    return new Gid(memory.get(HALF, 0), memory.get(HALF, Long.BYTES));
  }

  void write(MemorySegment memory) {
    memory.set(HALF, 0, prefix);
    memory.set(HALF, Long.BYTES, suffix);
  }

  boolean isIpv4() {
    return prefix == 0 && suffix >>> 32 == 0xffff;
  }

  InetAddress toInetAddress() {
    return InetAddresses.of(ByteBuffer.allocate(16).putLong(prefix).putLong(suffix).array());
  }

  /** The CIDR block of this address, where the length counts bits of IPv4 or IPv6 as fits. */
  String subnet(int prefixLength) {
    return new Subnet(toInetAddress(), prefixLength).block();
  }

  @Override
  public String toString() {
    return toInetAddress().getHostAddress();
  }
}
