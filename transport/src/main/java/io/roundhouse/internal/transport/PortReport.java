package io.roundhouse.internal.transport;

import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * One port as found on this host.
 *
 * @param device such as {@code mlx5_0} or {@code shm}
 * @param name the rail's name, such as {@code mlx5_0:1} or {@code shm}
 * @param addresses its IP addresses, if it has any, for selection by CIDR block
 * @param details lines for {@code roundhouse info}: state, link layer, rate, GIDs
 * @param problem why it cannot be used
 * @param numaNode the node that its adapter hangs on, or {@link #UNKNOWN_NODE}
 * @param loopback whether it is a loopback network interface
 */
public record PortReport(
    String device,
    String name,
    List<InetAddress> addresses,
    List<String> details,
    Optional<Problem> problem,
    int numaNode,
    boolean loopback) {
  public static final int UNKNOWN_NODE = -1;

  /** Puts the wanted addresses first, since a rail uses its first. */
  public PortReport preferring(Predicate<InetAddress> wanted) {
    List<InetAddress> ordered =
        addresses.stream().sorted(Comparator.comparing(address -> !wanted.test(address))).toList();
    if (ordered.equals(addresses)) {
      return this;
    }
    List<String> lines = new ArrayList<>(details);
    lines.add(
        "roundhouse.rails.include chooses " + ordered.getFirst().getHostAddress() + " instead");
    return new PortReport(device, name, ordered, lines, problem, numaNode, loopback);
  }
}
