package io.roundhouse;

/** An operation needed a rank that has died, has closed its Roundhouse, or cannot be reached. */
public final class RankFailedException extends RoundhouseException {
  private static final long serialVersionUID = 1L;

  private final int rank;

  /** The library makes these, and a test may too. */
  public RankFailedException(String message, int rank) {
    super(message, null);
    this.rank = rank;
  }

  /** Returns the failed rank's number in the world communicator. */
  public int rank() {
    return rank;
  }
}
