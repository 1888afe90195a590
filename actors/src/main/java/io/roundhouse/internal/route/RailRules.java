package io.roundhouse.internal.route;

import io.roundhouse.internal.config.Settings.Rails.Policy;
import io.roundhouse.internal.observe.Counters;
import java.util.BitSet;
import java.util.List;

/**
 * The rail settings, resolved for this rank's rails.
 *
 * @param rules ascending; the last covers every size
 * @param localRank this rank's place among those on its host
 */
public record RailRules(List<Traits> rails, List<Rule> rules, int localRank) {
  /**
   * One of this rank's rails.
   *
   * @param hostLocal whether it stays within the host, so that its failure means the peer's
   */
  public record Traits(
      String name, boolean hostLocal, double weight, int largestChunk, Counters counters) {}

  /** The rails, by index, for messages up to a size. */
  public record Rule(long upToBytes, BitSet rails, Policy policy) {}

  Rule forSize(long bytes) {
    int rule = 0;
    while (bytes > rules.get(rule).upToBytes()) {
      rule++;
    }
    return rules.get(rule);
  }
}
