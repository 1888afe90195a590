package io.roundhouse.internal.wire;

import io.roundhouse.internal.transport.TransportException;
import org.jspecify.annotations.Nullable;

/**
 * Why an operation failed. All but the cause can travel to another rank.
 *
 * @param rank the failed rank in the world communicator, if the fault is about one
 */
public record Fault(Kind kind, int rank, String reason, @Nullable Throwable cause) {
  public static final int NO_RANK = -1;
  public static final Fault CANCELLED = of(Kind.CANCELLED, "it was cancelled");
  public static final Fault CLOSED_MEANWHILE =
      of(Kind.OTHER, "the communicator was closed while the call began");

  /** Selects the exception that users see. */
  public enum Kind {
    RANK_FAILED,
    MISMATCH,
    TRUNCATED,
    CANCELLED,
    REVOKED,
    TIMED_OUT,
    OTHER,
    /** The rank is out of reach and counts as failed, though it may be alive. */
    RANK_SILENT,
    /** The rank has closed its Roundhouse. To its peers it has failed. */
    CLOSED
  }

  public static Fault of(Kind kind, String reason) {
    return new Fault(kind, NO_RANK, reason, null);
  }

  public static Fault rankFailed(int rank, String whatHappened) {
    return new Fault(Kind.RANK_FAILED, rank, "rank " + rank + " " + whatHappened, null);
  }

  public static Fault causedBy(String reason, Throwable cause) {
    return new Fault(Kind.OTHER, NO_RANK, reason + ": " + cause, cause);
  }

  public static Fault tooLarge(String what, long bytes, long mostBytes) {
    return of(
        Kind.TRUNCATED,
        "%s has %d bytes, but the limit is %d (roundhouse.limits.allocated-message)"
            .formatted(what, bytes, mostBytes));
  }

  public static Fault unreadable(Throwable cause) {
    return causedBy("the buffer could not be read", cause);
  }

  public static Fault unwritable(Throwable cause) {
    return causedBy("the buffer could not be written", cause);
  }

  public static Fault internal(int rank, Throwable cause) {
    if (cause instanceof TransportException shortage && shortage.isLocal()) {
      return new Fault(
          Kind.OTHER, rank, "rank " + rank + " cannot go on: " + cause.getMessage(), cause);
    }
    if (cause instanceof OutOfMemoryError) {
      return new Fault(
          Kind.OTHER,
          rank,
          "rank " + rank + " has run out of memory: " + cause.getMessage() + cureFor(cause),
          cause);
    }
    return new Fault(Kind.OTHER, rank, "rank " + rank + " had an internal fault: " + cause, cause);
  }

  public static Fault silent(int rank, String whatHappened) {
    return new Fault(Kind.RANK_SILENT, rank, "rank " + rank + " " + whatHappened, null);
  }

  public static Fault dismissedBy(int rank, String cause) {
    return silent(rank, "has declared this rank failed: " + cause);
  }

  public static Fault closed(int rank) {
    return new Fault(Kind.CLOSED, rank, "rank " + rank + " has closed its Roundhouse", null);
  }

  /** The option that raises the limit which an {@link OutOfMemoryError} names, if there is one. */
  public static String cureFor(Throwable exhausted) {
    String text = String.valueOf(exhausted.getMessage());
    if (text.contains("direct buffer")) {
      return " (raise -XX:MaxDirectMemorySize)";
    }
    return text.contains("heap") ? " (raise -Xmx)" : "";
  }

  /** The rank whose failure this reports, or {@link #NO_RANK}. */
  public int failedRank() {
    return kind == Kind.RANK_FAILED || kind == Kind.RANK_SILENT ? rank : NO_RANK;
  }

  /** What this rank's own fault means to another. */
  public Fault forPeers() {
    return kind == Kind.CLOSED ? new Fault(Kind.RANK_FAILED, rank, reason, null) : this;
  }
}
