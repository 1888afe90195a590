package io.roundhouse.internal.transport.roster;

import io.roundhouse.internal.transport.PortAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiPredicate;

/**
 * Decides which rails may link two ranks. Both compute it, and get the same pairs. A pair carries
 * traffic only once its link has come up, so a guess that is wrong costs nothing.
 */
final class Pairing {
  private final Equipment lower;
  private final Equipment higher;
  private final boolean sameHost;
  private final List<RailPair> pairs = new ArrayList<>();

  private Pairing(Equipment lower, Equipment higher, boolean sameHost) {
    this.sameHost = sameHost;
    this.lower = lower;
    this.higher = higher;
  }

  /**
   * The pairs of the first transport, in the lower rank's order, that both have; or none. If that
   * is a network, the pairs of the next such transport are the reserve.
   */
  static List<RailPair> between(
      Equipment mine, Equipment theirs, boolean isLower, boolean sameHost) {
    List<RailPair> pairs =
        isLower
            ? new Pairing(mine, theirs, sameHost).find()
            : new Pairing(theirs, mine, sameHost).find().stream().map(RailPair::reversed).toList();
    return pairs.stream().sorted(Comparator.comparingInt(RailPair::local)).toList();
  }

  private List<RailPair> find() {
    for (String transport :
        lower.rails().stream().map(PortAddress::transport).distinct().toList()) {
      BiPredicate<PortAddress, PortAddress> both =
          (a, b) -> a.transport().equals(transport) && b.transport().equals(transport);
      int before = pairs.size();
      if (sameHost) {
        add(both.and((a, b) -> a.hostLocal() && a.network().equals(b.network())), before > 0);
        if (pairs.size() > before) {
          break;
        }
      }
      addNetworks(both.and((a, b) -> !a.hostLocal() && !b.hostLocal()), before > 0);
      if (before > 0 && pairs.size() > before) {
        break;
      }
    }
    return pairs;
  }

  private void addNetworks(BiPredicate<PortAddress, PortAddress> both, boolean isReserve) {
    BiPredicate<PortAddress, PortAddress> sameNetwork = (a, b) -> a.network().equals(b.network());
    // Where a fabric joins only the adapters of one number, those have the same name.
    BiPredicate<PortAddress, PortAddress> sameName = (a, b) -> a.name().equals(b.name());
    add(both.and(sameNetwork).and(sameName), isReserve);
    add(both.and(sameNetwork), isReserve);
    // Those that share no network may be routed, but never between InfiniBand and Ethernet.
    BiPredicate<PortAddress, PortAddress> routed =
        both.and((a, b) -> a.isInfiniBand() == b.isInfiniBand());
    add(routed.and(sameName), isReserve);
    add(routed, isReserve);
  }

  /** Pairs up, in order, the rails that fit and are still free. */
  private void add(BiPredicate<PortAddress, PortAddress> fit, boolean isReserve) {
    for (int local = 0; local < lower.rails().size(); local++) {
      for (int remote = 0; remote < higher.rails().size(); remote++) {
        RailPair pair = new RailPair(local, remote, isReserve);
        if (pairs.stream().noneMatch(p -> p.local() == pair.local() || p.remote() == pair.remote())
            && fit.test(lower.rails().get(local), higher.rails().get(remote))) {
          pairs.add(pair);
        }
      }
    }
  }
}
