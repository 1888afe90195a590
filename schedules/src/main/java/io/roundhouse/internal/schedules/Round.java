package io.roundhouse.internal.schedules;

import java.util.List;

/**
 * Steps that start once the round before has finished. The pins come first, and then the local
 * steps, in order. Then all transfers run at once, so none may write what another reads or writes.
 */
public record Round(
    List<Step.Pin> pins, List<Step.Local> local, List<Step.Transfer> transfers, Delivery delivery) {
  /** The most that a rank pins in one round. */
  public static final int SLOT_BYTES = 256 << 10;

  /** How data travels. */
  public enum Delivery {
    MESSAGES,
    /** Straight into the peers' blocks, where the links have them. */
    REMOTE_MEMORY,
    /** As messages, of which one rank may have one with every other. */
    FANNED,
    /** Each receiver gives its senders turns, so that its ports are not offered too much. */
    IN_TURNS,
    /** By pins and takes, and no transfers. All ranks of a team have equally many such rounds. */
    BOARD
  }

  public Round {
    pins = List.copyOf(pins);
    local = List.copyOf(local);
    transfers = List.copyOf(transfers);
  }

  public Round(List<Step.Local> local, List<Step.Transfer> transfers, Delivery delivery) {
    this(List.of(), local, transfers, delivery);
  }

  public Round(List<Step.Local> local, List<Step.Transfer> transfers) {
    this(local, transfers, Delivery.MESSAGES);
  }

  public boolean inTurns() {
    return delivery == Delivery.IN_TURNS;
  }

  public boolean isOnBoard() {
    return delivery == Delivery.BOARD;
  }
}
