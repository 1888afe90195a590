package io.roundhouse.internal.transport.roster;

/** A rail of this rank and the peer's rail that it links to, each by its index on its rank. */
public record RailPair(int local, int remote) {
  /** The same pair as the peer sees it. */
  public RailPair reversed() {
    return new RailPair(/* local= */ remote, /* remote= */ local);
  }
}
