package io.roundhouse.internal.transport.verbs;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/**
 * A row of a port's GID table.
 *
 * @param type one of {@code IBV_GID_TYPE_*}
 * @param interfaceIndex the network interface that a RoCE GID belongs to
 */
record GidEntry(int index, Gid gid, int type, int interfaceIndex) {
  /** An address handle holds the index in one byte. */
  static final int MAX_ENTRIES = 256;

  /**
   * Picks the source address: RoCE v2 before v1; within each, IPv4, then IPv6, then link-local;
   * then the lowest index. On InfiniBand that leaves the first entry.
   */
  static Optional<GidEntry> choose(List<GidEntry> table) {
    return table.stream()
        .filter(GidEntry::isAssigned)
        .min(
            Comparator.comparing((GidEntry entry) -> entry.type != Constants.IBV_GID_TYPE_ROCE_V2)
                .thenComparing(entry -> entry.gid.toInetAddress().isLinkLocalAddress())
                .thenComparing(entry -> !entry.gid.isIpv4())
                .thenComparingInt(GidEntry::index));
  }

  static String typeName(int type) {
    return switch (type) {
      case Constants.IBV_GID_TYPE_IB -> "InfiniBand";
      case Constants.IBV_GID_TYPE_ROCE_V1 -> "RoCE v1";
      case Constants.IBV_GID_TYPE_ROCE_V2 -> "RoCE v2";
      default -> "GID type " + type;
    };
  }

  /** Unused rows are zero, or on InfiniBand hold the subnet prefix alone. */
  boolean isAssigned() {
    return gid.suffix() != 0 || (type != Constants.IBV_GID_TYPE_IB && gid.prefix() != 0);
  }
}
