package io.roundhouse.internal.observe;

import jdk.jfr.Label;
import jdk.jfr.Name;

/** One round of a collective, from the start of its transfers to the end of the last. */
@Name("io.roundhouse.Round")
@Label("Round")
public final class RoundEvent extends RankEvent {
  @Label("Collective")
  String collective = "";

  @Label("Round")
  int round;

  @Label("Transfers")
  int transfers;

  public static RoundEvent begin(int rank, String collective, int round, int transfers) {
    RoundEvent event = new RoundEvent();
    event.rank = rank;
    event.collective = collective;
    event.round = round;
    event.transfers = transfers;
    event.begin();
    return event;
  }
}
