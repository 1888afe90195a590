package io.roundhouse.toolkit;

import io.roundhouse.RoundhouseException;
import org.jspecify.annotations.Nullable;

/**
 * A task of a {@link TaskPool} has thrown, could not be encoded or decoded, or was running on two
 * workers that died. If that happened on a worker, the cause prints the stack from there.
 */
public final class TaskFailedException extends RoundhouseException {
  private static final long serialVersionUID = 1L;

  /** The text of another rank's exception, whose class need not be serialisable. */
  static final class RemoteStack extends Exception {
    private static final long serialVersionUID = 1L;

    RemoteStack(String text) {
      super(text.strip(), null, false, false);
    }
  }

  /** The pool makes these, and a test may too. */
  public TaskFailedException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
