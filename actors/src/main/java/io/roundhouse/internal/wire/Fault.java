package io.roundhouse.internal.wire;

import org.jspecify.annotations.Nullable;

/**
 * Why an operation failed. All but the cause can travel to another rank.
 *
 * @param rank the failed rank in the world communicator, for {@link Kind#RANK_FAILED}
 */
public record Fault(Kind kind, int rank, String reason, @Nullable Throwable cause) {
  /** Selects the exception that users see. */
  public enum Kind {
    RANK_FAILED,
    MISMATCH,
    TRUNCATED,
    CANCELLED,
    REVOKED,
    TIMED_OUT,
    OTHER
  }

  public static Fault of(Kind kind, String reason) {
    return new Fault(kind, -1, reason, null);
  }

  public static Fault rankFailed(int rank, String whatHappened) {
    return new Fault(Kind.RANK_FAILED, rank, "rank " + rank + " " + whatHappened, null);
  }

  public static Fault causedBy(String reason, Throwable cause) {
    return new Fault(Kind.OTHER, -1, reason + ": " + cause, cause);
  }

  public static Fault unreadable(Throwable cause) {
    return causedBy("the buffer could not be read", cause);
  }

  public static Fault internal(int rank, Throwable cause) {
    return causedBy("rank " + rank + " had an internal fault", cause);
  }
}
