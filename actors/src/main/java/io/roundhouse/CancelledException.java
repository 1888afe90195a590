package io.roundhouse;

/** {@link Request#cancel} ended a receive or probe before it matched, or a task before it began. */
public final class CancelledException extends RoundhouseException {
  private static final long serialVersionUID = 1L;

  /** The library makes these, and a test may too. */
  public CancelledException(String message) {
    super(message, null);
  }
}
