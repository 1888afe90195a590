package io.roundhouse.internal.job;

import io.roundhouse.internal.matching.RailPair;
import io.roundhouse.internal.transport.PortAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;

/** Decides which rails link two ranks. Both compute it, and get the same pairs. */
final class Pairing {
  private Pairing() {}

  /** The pairs of the first transport, in the lower rank's order, that reaches both; or none. */
  static List<RailPair> between(int rank, Card mine, int peer, Card theirs) {
    if (rank > peer) {
      return between(peer, theirs, rank, mine).stream().map(RailPair::reversed).toList();
    }
    boolean sameHost = mine.sharesHostWith(theirs);
    for (String transport : mine.rails().stream().map(PortAddress::transport).distinct().toList()) {
      BiPredicate<PortAddress, PortAddress> fit =
          (a, b) ->
              a.transport().equals(transport)
                  && b.transport().equals(transport)
                  && (sameHost || !a.hostLocal());
      List<RailPair> pairs = pair(mine, theirs, fit.and((a, b) -> a.network().equals(b.network())));
      if (pairs.isEmpty()) {
        // No network in common: it may be routed.
        pairs = pair(mine, theirs, fit);
      }
      if (!pairs.isEmpty()) {
        return pairs;
      }
    }
    return List.of();
  }

  private static List<RailPair> pair(
      Card mine, Card theirs, BiPredicate<PortAddress, PortAddress> fit) {
    List<RailPair> pairs = new ArrayList<>();
    boolean[] taken = new boolean[theirs.rails().size()];
    for (int local = 0; local < mine.rails().size(); local++) {
      for (int remote = 0; remote < taken.length; remote++) {
        if (!taken[remote] && fit.test(mine.rails().get(local), theirs.rails().get(remote))) {
          taken[remote] = true;
          pairs.add(new RailPair(local, remote));
          break;
        }
      }
    }
    return pairs;
  }
}
