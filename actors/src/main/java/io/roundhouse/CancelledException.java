package io.roundhouse;

/** A receive or probe was ended by {@link Request#cancel} before any message matched it. */
public final class CancelledException extends RoundhouseException {
  private static final long serialVersionUID = 1L;

  /** The library makes these, and a test may too. */
  public CancelledException(String message) {
    super(message, null);
  }
}
