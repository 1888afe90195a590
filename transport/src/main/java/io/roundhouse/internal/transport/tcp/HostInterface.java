package io.roundhouse.internal.transport.tcp;

import io.roundhouse.internal.transport.PortReport;
import io.roundhouse.internal.transport.Problem;
import io.roundhouse.internal.transport.os.InetAddresses;
import io.roundhouse.internal.transport.os.Subnet;
import io.roundhouse.internal.transport.os.Sysfs;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A network interface as it is now.
 *
 * @param subnets the usable addresses, the preferred one first
 */
record HostInterface(String name, boolean up, boolean loopback, List<Subnet> subnets) {
  HostInterface {
    subnets =
        subnets.stream()
            .filter(subnet -> !subnet.address().isLinkLocalAddress())
            .sorted(Comparator.comparing(subnet -> !(subnet.address() instanceof Inet4Address)))
            .toList();
  }

  /** The JDK leaves out interfaces that have no address, so the names come from the kernel. */
  static List<String> names() throws IOException {
    return Files.readAllLines(Path.of("/proc/self/net/dev")).stream()
        .filter(line -> line.contains(":"))
        .map(line -> line.substring(0, line.indexOf(':')).strip())
        .sorted()
        .toList();
  }

  static HostInterface named(String name) {
    try {
      NetworkInterface found = NetworkInterface.getByName(name);
      if (found == null) {
        return new HostInterface(name, false, false, List.of());
      }
      // The JDK lists the primary address last.
      List<Subnet> subnets =
          found.getInterfaceAddresses().reversed().stream().map(HostInterface::unscoped).toList();
      return new HostInterface(name, found.isUp(), found.isLoopback(), subnets);
    } catch (SocketException removedMeanwhile) {
      return new HostInterface(name, false, false, List.of());
    }
  }

  private static Subnet unscoped(InterfaceAddress address) {
    return new Subnet(
        InetAddresses.of(address.getAddress().getAddress()), address.getNetworkPrefixLength());
  }

  Optional<Problem> problem() {
    if (subnets.isEmpty()) {
      return Optional.of(
          new Problem(
              "interface " + name + " has no IP address",
              "give it one that is not link-local, and bring it up"));
    }
    return up
        ? Optional.empty()
        : Optional.of(
            new Problem("interface " + name + " is down", "bring it up, and check the cable"));
  }

  PortReport report() {
    List<String> details = new ArrayList<>();
    long rate = Sysfs.bitsPerSecond(name);
    if (rate > 0) {
      details.add("rate: " + rate / 1_000_000 + " Mbit/s");
    }
    for (Subnet subnet : subnets) {
      details.add("address: " + subnet.address().getHostAddress() + "/" + subnet.prefixLength());
    }
    List<InetAddress> addresses = subnets.stream().map(Subnet::address).toList();
    int node = Sysfs.numaNode("net", name);
    return new PortReport(name, name, addresses, details, problem(), node, loopback);
  }

  /** The rail's own address: the one that it is bound to if that is on this interface. */
  Subnet subnetFor(InetAddress bound) {
    return subnets.stream()
        .filter(subnet -> subnet.address().equals(bound))
        .findFirst()
        .orElse(subnets.getFirst());
  }
}
