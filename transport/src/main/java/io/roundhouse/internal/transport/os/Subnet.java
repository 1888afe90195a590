package io.roundhouse.internal.transport.os;

import java.net.InetAddress;

/** An interface's address, with the length of its network's prefix. */
public record Subnet(InetAddress address, int prefixLength) {
  public boolean contains(InetAddress other) {
    return base(other).equals(base(address));
  }

  /** The CIDR block, such as {@code 10.1.0.0/16}. */
  public String block() {
    return base(address).getHostAddress() + "/" + prefixLength;
  }

  private InetAddress base(InetAddress of) {
    byte[] bytes = of.getAddress();
    for (int index = 0; index < bytes.length; index++) {
      int kept = Math.clamp(prefixLength - 8L * index, 0, 8);
      bytes[index] = (byte) (bytes[index] & (0xff00 >> kept));
    }
    return InetAddresses.of(bytes);
  }
}
