package io.roundhouse.internal.schedules.simulation;

/** A schedule breaks a rule or gives a wrong result. The message says where and how. */
public final class InvalidScheduleException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  InvalidScheduleException(String message) {
    super(message);
  }

  InvalidScheduleException(String place, InvalidScheduleException cause) {
    super(place + ": " + cause.getMessage(), cause);
  }
}
