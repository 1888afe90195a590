package io.roundhouse.internal.membership;

import java.util.BitSet;

/** The members that take no part in an agreement, and which of those may still be alive. */
final class Absences {
  private final BitSet bits = new BitSet();

  static Absences of(BitSet bits) {
    Absences absences = new Absences();
    absences.addAll(bits);
    return absences;
  }

  void add(int member, boolean silent) {
    bits.set(2 * member);
    if (silent) {
      bits.set(2 * member + 1);
    }
  }

  void addAll(BitSet others) {
    bits.or(others);
  }

  BitSet toBits() {
    return (BitSet) bits.clone();
  }

  BitSet all() {
    return members(0);
  }

  BitSet silent() {
    return members(1);
  }

  /**
   * Whether the others may go on. Silent members may be a rival team, so the others must outnumber
   * them, or on a tie have the lowest rank. Members that have ended count for neither side.
   */
  boolean leavesQuorumOf(int members) {
    BitSet silent = silent();
    int lead = members - all().cardinality() - silent.cardinality();
    return silent.isEmpty()
        || lead > 0
        || (lead == 0 && all().nextClearBit(0) < silent.nextSetBit(0));
  }

  private BitSet members(int parity) {
    BitSet members = new BitSet();
    bits.stream().filter(bit -> bit % 2 == parity).forEach(bit -> members.set(bit / 2));
    return members;
  }
}
