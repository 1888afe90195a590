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
  private Pairing() {}

  /** The pairs of the first transport, in the lower rank's order, that both have; or none. */
  static List<RailPair> between(int rank, Card mine, int peer, Card theirs) {
    List<RailPair> pairs =
        rank < peer
            ? fromLower(mine, theirs)
            : fromLower(theirs, mine).stream().map(RailPair::reversed).toList();
    return pairs.stream().sorted(Comparator.comparingInt(RailPair::local)).toList();
  }

  private static List<RailPair> fromLower(Card lower, Card higher) {
    List<RailPair> pairs = new ArrayList<>();
    for (String transport :
        lower.rails().stream().map(PortAddress::transport).distinct().toList()) {
      BiPredicate<PortAddress, PortAddress> both =
          (a, b) -> a.transport().equals(transport) && b.transport().equals(transport);
      if (lower.sharesHostWith(higher)) {
        add(pairs, lower, higher, both.and((a, b) -> a.hostLocal() && b.hostLocal()));
      }
      if (pairs.isEmpty()) {
        BiPredicate<PortAddress, PortAddress> remote =
            both.and((a, b) -> !a.hostLocal() && !b.hostLocal());
        BiPredicate<PortAddress, PortAddress> sameNetwork =
            (a, b) -> a.network().equals(b.network());
        // Where a fabric joins only the adapters of one number, those have the same name.
        BiPredicate<PortAddress, PortAddress> sameName = (a, b) -> a.name().equals(b.name());
        add(pairs, lower, higher, remote.and(sameNetwork).and(sameName));
        add(pairs, lower, higher, remote.and(sameNetwork));
        // Those that share no network may be routed, but never between InfiniBand and Ethernet.
        BiPredicate<PortAddress, PortAddress> routed =
            remote.and((a, b) -> a.isInfiniBand() == b.isInfiniBand());
        add(pairs, lower, higher, routed.and(sameName));
        add(pairs, lower, higher, routed);
      }
      if (!pairs.isEmpty()) {
        break;
      }
    }
    return pairs;
  }

  /** Pairs up, in order, the rails that fit and are still free. */
  private static void add(
      List<RailPair> pairs, Card lower, Card higher, BiPredicate<PortAddress, PortAddress> fit) {
    for (int local = 0; local < lower.rails().size(); local++) {
      for (int remote = 0; remote < higher.rails().size(); remote++) {
        RailPair pair = new RailPair(local, remote);
        if (pairs.stream().noneMatch(p -> p.local() == pair.local() || p.remote() == pair.remote())
            && fit.test(lower.rails().get(local), higher.rails().get(remote))) {
          pairs.add(pair);
        }
      }
    }
  }
}
