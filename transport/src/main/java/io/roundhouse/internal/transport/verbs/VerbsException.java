package io.roundhouse.internal.transport.verbs;

import io.roundhouse.internal.transport.os.Errno;

/** A failed call. It leaves this package as a TransportException that says what was being done. */
final class VerbsException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int errno;

  VerbsException(String function, int errno) {
    super(function + " failed: " + Errno.describe(errno));
    this.errno = errno;
  }

  int errno() {
    return errno;
  }
}
