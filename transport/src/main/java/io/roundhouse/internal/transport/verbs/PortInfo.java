package io.roundhouse.internal.transport.verbs;

import io.roundhouse.internal.transport.PortAddress;
import io.roundhouse.internal.transport.PortReport;
import io.roundhouse.internal.transport.Problem;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.os.Sysfs;
import java.net.InetAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * What a port said about itself at one moment.
 *
 * @param state one of {@code IBV_PORT_*}
 * @param mtu one of {@code IBV_MTU_*}
 */
record PortInfo(
    String device,
    int number,
    int state,
    boolean ethernet,
    boolean needsGlobalRoute,
    int lid,
    int mtu,
    int maxMessageBytes,
    long bitsPerSecond,
    List<GidEntry> gids,
    List<Integer> partitionKeys) {
  /** A key without this bit reaches only the partition's full members. */
  private static final int FULL_MEMBER = 0x8000;

  /** The nominal rate for the codes in {@code active_width} and {@code active_speed}, or 0. */
  static long bitsPerSecond(int width, int speed) {
    int lanes =
        switch (width) {
          case 1 -> 1;
          case 2 -> 4;
          case 4 -> 8;
          case 8 -> 12;
          case 16 -> 2;
          default -> 0;
        };
    long megabitsPerLane =
        switch (speed) {
          case 1 -> 2_500;
          case 2 -> 5_000;
          case 4, 8 -> 10_000;
          case 16 -> 14_000;
          case 32 -> 25_000;
          case 64 -> 50_000;
          case 128 -> 100_000;
          default -> 0;
        };
    return lanes * megabitsPerLane * 1_000_000;
  }

  /** Keeps to the wanted addresses, if the port has any of them. */
  PortInfo preferring(Predicate<InetAddress> wanted) {
    List<GidEntry> named =
        gids.stream()
            .filter(
                entry -> ethernet && entry.isAssigned() && wanted.test(entry.gid().toInetAddress()))
            .toList();
    return named.isEmpty()
        ? this
        : new PortInfo(
            device,
            number,
            state,
            ethernet,
            needsGlobalRoute,
            lid,
            mtu,
            maxMessageBytes,
            bitsPerSecond,
            named,
            partitionKeys);
  }

  /** The row of the wanted partition, or else of the first in which the port is a full member. */
  int partitionIndex(OptionalInt wanted) {
    IntPredicate fits =
        partition -> partition != 0 && partition == (wanted.orElse(partition) & ~FULL_MEMBER);
    Optional<Integer> found =
        IntStream.range(0, partitionKeys.size())
            .filter(index -> fits.test(partitionKeys.get(index) & ~FULL_MEMBER))
            .boxed()
            .min(
                Comparator.comparing((Integer index) -> partitionKeys.get(index) < FULL_MEMBER)
                    .thenComparing(index -> index));
    if (found.isEmpty() && wanted.isPresent()) {
      throw new TransportException(
          "port %s is not in the partition 0x%04x (change roundhouse.verbs.partition-key, or the subnet manager's partitions)"
              .formatted(name(), wanted.getAsInt()));
    }
    return found.orElse(0);
  }

  String name() {
    return device + ":" + number;
  }

  /** The source address of a port that has no {@link #problem}. */
  GidEntry source() {
    return GidEntry.choose(gids).orElseThrow();
  }

  Optional<Problem> problem() {
    boolean trained = state == Constants.IBV_PORT_INIT || state == Constants.IBV_PORT_ARMED;
    if (!ethernet && (trained || (state == Constants.IBV_PORT_ACTIVE && lid == 0))) {
      return problem(
          "has a link, but no subnet manager has configured it",
          "start one, such as opensm, on a host or switch of this fabric");
    }
    if (state != Constants.IBV_PORT_ACTIVE) {
      return problem(
          "is down",
          ethernet
              ? "check the cable, and bring up the interface that `rdma link` names for it"
              : "check the cable and the switch port");
    }
    if (GidEntry.choose(gids).isEmpty()) {
      return problem(
          "has no usable GID",
          ethernet
              ? "give its interface an IP address, in this network namespace"
              : "assign a GUID to the port or virtual function");
    }
    return Optional.empty();
  }

  private Optional<Problem> problem(String cause, String cure) {
    return Optional.of(new Problem("port " + name() + " " + cause, cure));
  }

  /** The InfiniBand subnet, or the IP subnet of the source address. */
  String network() {
    GidEntry source = source();
    return ethernet
        ? source.gid().subnet(prefixLength(source))
        : PortAddress.INFINIBAND + "%016x".formatted(source.gid().prefix());
  }

  private static int prefixLength(GidEntry entry) {
    // An address may be missing from its interface, as is the default GID where IPv6 is off.
    int usual = entry.gid().isIpv4() ? 32 : 64;
    InetAddress address = entry.gid().toInetAddress();
    try {
      return Optional.ofNullable(NetworkInterface.getByIndex(entry.interfaceIndex())).stream()
          .flatMap(found -> found.getInterfaceAddresses().stream())
          .filter(candidate -> candidate.getAddress().equals(address))
          .mapToInt(InterfaceAddress::getNetworkPrefixLength)
          .findFirst()
          .orElse(usual);
    } catch (SocketException e) {
      return usual;
    }
  }

  PortReport report() {
    List<InetAddress> addresses =
        gids.stream()
            .filter(entry -> ethernet && entry.isAssigned())
            .map(entry -> entry.gid().toInetAddress())
            .distinct()
            .toList();
    int node = Sysfs.numaNode("infiniband", device);
    return new PortReport(device, name(), addresses, details(), problem(), node, false);
  }

  private List<String> details() {
    List<String> lines = new ArrayList<>();
    lines.add("state: " + (state == Constants.IBV_PORT_ACTIVE ? "active" : "not active"));
    lines.add("link layer: " + (ethernet ? "Ethernet (RoCE)" : "InfiniBand"));
    lines.add("rate: " + (bitsPerSecond == 0 ? "unknown" : gigabits() + " Gbit/s"));
    lines.add("MTU: " + (256 << (mtu - Constants.IBV_MTU_256)));
    if (!ethernet) {
      lines.add("LID: " + lid);
    }
    Optional<GidEntry> chosen = GidEntry.choose(gids);
    for (GidEntry entry : gids) {
      if (entry.isAssigned()) {
        String mark = chosen.equals(Optional.of(entry)) ? ", chosen" : "";
        String type = GidEntry.typeName(entry.type());
        lines.add("GID " + entry.index() + ": " + entry.gid() + " (" + type + mark + ")");
      }
    }
    return List.copyOf(lines);
  }

  private String gigabits() {
    return Double.toString(bitsPerSecond / 1e9).replaceFirst("\\.0$", "");
  }
}
