package io.roundhouse.internal.cli.bench;

/** A job or its memory cannot be had on some rank. Every rank gets this, with the same reason. */
public final class UnavailableException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  UnavailableException(int rank, String reason) {
    super("on rank " + rank + ": " + reason);
  }
}
