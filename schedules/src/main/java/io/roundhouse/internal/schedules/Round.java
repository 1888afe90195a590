package io.roundhouse.internal.schedules;

import java.util.List;

/**
 * Steps that start once the round before has finished. The local steps run first, in order. Then
 * all transfers run at once, so none may write what another reads or writes.
 */
public record Round(List<Step.Local> local, List<Step.Transfer> transfers, Delivery delivery) {
  /** How the transfers travel. The result is the same. */
  public enum Delivery {
    MESSAGES,
    /** Straight into the peers' blocks, where the links have them. */
    REMOTE_MEMORY,
    /** Each receiver gives its senders turns, so that its ports are not offered too much. */
    IN_TURNS
  }

  public Round {
    local = List.copyOf(local);
    transfers = List.copyOf(transfers);
  }

  public Round(List<Step.Local> local, List<Step.Transfer> transfers) {
    this(local, transfers, Delivery.MESSAGES);
  }

  public boolean inTurns() {
    return delivery == Delivery.IN_TURNS;
  }
}
