package io.roundhouse.internal.transport.meeting;

import io.roundhouse.internal.transport.TransportException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** The addresses at which a rank might reach this host. */
final class OwnAddresses {
  private OwnAddresses() {}

  /** IPv4 comes first, in the order of the interfaces, and loopback last. */
  static List<InetAddress> list() {
    List<InetAddress> addresses = new ArrayList<>();
    try {
      List<NetworkInterface> interfaces = Collections.list(NetworkInterface.getNetworkInterfaces());
      interfaces.sort(Comparator.comparingInt(NetworkInterface::getIndex));
      for (NetworkInterface candidate : interfaces) {
        if (candidate.isUp()) {
          addresses.addAll(candidate.inetAddresses().toList());
        }
      }
    } catch (SocketException e) {
      throw new TransportException("cannot list this host's addresses: " + e.getMessage(), e);
    }
    addresses.removeIf(
        address ->
            address.isLoopbackAddress()
                || (address.isLinkLocalAddress() && !(address instanceof Inet4Address)));
    addresses.sort(Comparator.comparing(address -> !(address instanceof Inet4Address)));
    addresses.add(InetAddress.getLoopbackAddress());
    return addresses;
  }
}
