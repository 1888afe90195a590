package io.roundhouse.internal.request;

import io.roundhouse.CancelledException;
import io.roundhouse.CollectiveMismatchException;
import io.roundhouse.RankFailedException;
import io.roundhouse.RevokedException;
import io.roundhouse.RoundhouseException;
import io.roundhouse.TimedOutException;
import io.roundhouse.TruncatedMessageException;
import io.roundhouse.internal.wire.Fault;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Why a request has failed. An exception costs far more than a cancelled receive, so it is made
 * only when somebody asks.
 */
public final class Failure {
  private static final int FRAMES_NOTED = 4;

  private final @Nullable Fault fault;
  private final Object operation;
  private @Nullable Throwable cause;

  private Unseen.@Nullable Note note;

  Failure(Throwable cause) {
    this.cause = cause;
    fault = null;
    operation = cause;
  }

  /** The operation's {@code toString} reads like "send(destination 1, tag 5) on world". */
  public Failure(Fault fault, Object operation) {
    this.fault = fault;
    this.operation = operation;
  }

  /** Enters it among the unseen ones, unless the program itself has given the operation up. */
  void noteIn(Unseen unseen) {
    if (fault == null) {
      noteThrown(unseen, cause());
    } else if (fault.kind() != Fault.Kind.CANCELLED && fault.kind() != Fault.Kind.REVOKED) {
      note = unseen.add(() -> message(fault, operation), fault.failedRank());
    }
  }

  private void noteThrown(Unseen unseen, Throwable thrown) {
    switch (thrown) {
      case CancelledException _, RevokedException _ -> {}
      case RankFailedException failed ->
          note = unseen.add(() -> String.valueOf(failed.getMessage()), failed.rank());
      case RoundhouseException ours ->
          note = unseen.add(() -> String.valueOf(ours.getMessage()), Fault.NO_RANK);
      default ->
          note =
              unseen.add(
                  () ->
                      "a callback threw "
                          + thrown
                          + Arrays.stream(thrown.getStackTrace())
                              .limit(FRAMES_NOTED)
                              .map(frame -> "\n\tat " + frame)
                              .collect(Collectors.joining()),
                  Fault.NO_RANK);
    }
  }

  /** Another failure is logged in its place. */
  void dismiss() {
    if (note != null) {
      note.dismiss();
    }
  }

  void onSeen() {
    if (note != null) {
      note.onSeen();
    }
  }

  synchronized Throwable cause() {
    cause = cause != null ? cause : exception(Objects.requireNonNull(fault), operation);
    return cause;
  }

  /** Several threads may join one request, and each gets the library's exception with its stack. */
  RuntimeException forCaller() {
    if (fault != null) {
      return exception(fault, operation);
    }
    return switch (cause()) {
      case Error error -> throw error;
      case RoundhouseException ours -> withCallersStack(ours);
      case RuntimeException unchecked -> unchecked;
      case Throwable checked -> new CompletionException(checked);
    };
  }

  public static RoundhouseException exception(Fault fault, Object operation) {
    String message = message(fault, operation);
    return switch (fault.kind()) {
      case RANK_FAILED, RANK_SILENT -> new RankFailedException(message, fault.rank());
      case MISMATCH -> new CollectiveMismatchException(message);
      case TRUNCATED -> new TruncatedMessageException(message);
      case CANCELLED -> new CancelledException(message);
      case REVOKED -> new RevokedException(message);
      case TIMED_OUT -> new TimedOutException(message);
      case OTHER, CLOSED -> new RoundhouseException(message, fault.cause());
    };
  }

  private static String message(Fault fault, Object operation) {
    return operation
        + " failed: "
        + (operation instanceof Promise<?> request ? request.reasonOf(fault) : fault.reason());
  }

  private static RoundhouseException withCallersStack(RoundhouseException made) {
    String message = String.valueOf(made.getMessage());
    return switch (made) {
      case RankFailedException failed -> new RankFailedException(message, failed.rank());
      case CollectiveMismatchException _ -> new CollectiveMismatchException(message);
      case TruncatedMessageException _ -> new TruncatedMessageException(message);
      case CancelledException _ -> new CancelledException(message);
      case RevokedException _ -> new RevokedException(message);
      case TimedOutException _ -> new TimedOutException(message);
      default ->
          made.getClass() == RoundhouseException.class
              ? new RoundhouseException(message, made.getCause())
              : made;
    };
  }
}
