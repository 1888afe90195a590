package io.roundhouse.internal.transport;

import java.net.InetAddress;
import java.util.List;
import java.util.Optional;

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
}
