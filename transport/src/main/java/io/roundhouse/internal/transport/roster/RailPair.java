package io.roundhouse.internal.transport.roster;

/**
 * A rail of this rank and the peer's rail that it links to, each by its index on its rank.
 *
 * @param isReserve whether the pair is used only if no link of a better transport comes up
 */
public record RailPair(int local, int remote, boolean isReserve) {
  /** The same pair as the peer sees it. */
  public RailPair reversed() {
    return new RailPair(/* local= */ remote, /* remote= */ local, isReserve);
  }
}
