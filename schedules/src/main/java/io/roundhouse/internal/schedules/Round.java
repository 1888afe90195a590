package io.roundhouse.internal.schedules;

import java.util.List;

/**
 * Steps that start once the round before has finished. The local steps run first, in order. Then
 * all transfers run at once, so none may write what another reads or writes.
 */
public record Round(List<Step.Local> local, List<Step.Transfer> transfers) {
  public Round {
    local = List.copyOf(local);
    transfers = List.copyOf(transfers);
  }
}
