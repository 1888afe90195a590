package io.roundhouse;

/**
 * A thread was interrupted in {@link Request#join}. The operation goes on and still owns its
 * buffers, and the thread's interrupt status stays set.
 */
public final class WaitInterruptedException extends RoundhouseException {
  private static final long serialVersionUID = 1L;

  /** The library makes these, and a test may too. */
  public WaitInterruptedException() {
    super("The wait was interrupted; the operation goes on", null);
  }
}
