package io.roundhouse.internal.transport;

/** A device, link or socket could not be set up or used. The message names the cause. */
public final class TransportException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Where the trouble lies, which decides who counts as failed. */
  public enum Blame {
    /** This process has run out of something, and the peer is not at fault. */
    THIS_PROCESS,
    /** Nothing came back, so the peer may well be alive. */
    NETWORK,
    OTHER
  }

  private final Blame blame;

  public TransportException(String message) {
    this(message, Blame.OTHER);
  }

  public TransportException(String message, Blame blame) {
    super(message);
    this.blame = blame;
  }

  public TransportException(String message, Throwable cause) {
    super(message, cause);
    blame = cause instanceof TransportException inner ? inner.blame : Blame.OTHER;
  }

  public Blame blame() {
    return blame;
  }

  public boolean isLocal() {
    return blame == Blame.THIS_PROCESS;
  }

  /** For a caller that would otherwise blame the peer. */
  public void rethrowIfLocal() {
    if (isLocal()) {
      throw this;
    }
  }
}
