package io.roundhouse.internal.schedules;

/**
 * One action of a round. Peers are ranks of the communicator, never the rank itself. Between two
 * ranks, sends meet receives in the order of their schedules, with equal counts; 0 is a count.
 */
public sealed interface Step {
  /** A step that needs no message. */
  sealed interface Local extends Step {
    Range target();
  }

  /** A step that sends or receives one message. */
  sealed interface Transfer extends Step {
    int peer();

    /** The same step with another peer. */
    default Transfer with(int other) {
      return switch (this) {
        case Send(int _, Range source) -> new Send(other, source);
        case Receive(int _, Range target) -> new Receive(other, target);
        case ReceiveReduce(int _, Range operand, Range target, boolean arrivedIsLeft) ->
            new ReceiveReduce(other, operand, target, arrivedIsLeft);
      };
    }
  }

  /** Copies between ranges that do not overlap. */
  record Copy(Range source, Range target) implements Local {}

  /** Sets target to left ⊕ right. The target is one of the two, or overlaps neither. */
  record Reduce(Range left, Range right, Range target) implements Local {}

  /** Copies a range into this rank's slot on the board, {@code at} units from its start. */
  record Pin(Range source, long at) implements Step {}

  /**
   * Waits until a rank has pinned in this round, and copies from its slot.
   *
   * @param place that rank's index in the schedule's team, which may be this rank's own
   */
  record Take(int place, long at, Range target) implements Local {}

  /** A {@link Take} that combines as a {@link ReceiveReduce} does. */
  record TakeReduce(int place, long at, Range operand, Range target, boolean arrivedIsLeft)
      implements Local {}

  /** Sends a range. It may wait until the peer has reached the matching receive. */
  record Send(int peer, Range source) implements Transfer {}

  /** Receives into a range. */
  record Receive(int peer, Range target) implements Transfer {}

  /**
   * Sets target to operand ⊕ arrived, or to arrived ⊕ operand, straight from staging memory. The
   * target is the operand, or does not overlap it.
   */
  record ReceiveReduce(int peer, Range operand, Range target, boolean arrivedIsLeft)
      implements Transfer {}
}
