package io.roundhouse.internal.operation;

import io.roundhouse.internal.wire.Fault;
import org.jspecify.annotations.Nullable;

/**
 * A run's claim on some steps of its communicator's board. Its collective actor keeps it from call
 * to call. To the watchdog, a seat that waits looks like a posted receive.
 */
public final class Seat extends Transfer<@Nullable Void> {
  /** The step of the run's next round on the board. */
  public long step;

  /** Stands for all of the board's calls up to this one. */
  public long digest;

  long lastStep;

  /** Whether its actor expects no message but the one that {@link #wake} sends. */
  boolean isBlocked;

  public Seat(Context context) {
    super(context, 0, 0);
  }

  public boolean isTaken() {
    return run != null;
  }

  /**
   * Returns whether the run has its turn, or has failed. If neither, its actor gets a message when
   * that may have changed.
   */
  @SuppressWarnings("NullAway") // It is taken.
  public boolean mayGoOn() {
    Seats seats = context.seats;
    if (context.unusual || seats.hasDepartures()) {
      Fault fault = context.refusal(true, tag);
      fault = fault != null ? fault : seats.obstacle(this);
      if (fault != null) {
        run.giveUp(fault);
      }
    }
    isBlocked = run.failure == null && !seats.isHeldBy(this);
    return !isBlocked;
  }

  @SuppressWarnings("NullAway") // Only one that is taken blocks.
  void wake() {
    if (isBlocked) {
      isBlocked = false;
      run.runner.onRoundEnded(run);
    }
  }

  void endWait() {
    if (wait != null) {
      wait.leave();
    }
  }

  @Override
  public String verb() {
    return "wait";
  }
}
