package io.roundhouse.internal.observe;

import jdk.jfr.DataAmount;
import jdk.jfr.Label;
import jdk.jfr.Name;

/** A chunk of a large message at its receiver, from being asked for to being in the buffer. */
@Name("io.roundhouse.Chunk")
@Label("Chunk")
public final class ChunkEvent extends RankEvent {
  @Label("Rail")
  String rail = "";

  @Label("Sender")
  int sender;

  @Label("Offset")
  long offset;

  @Label("Size")
  @DataAmount
  int bytes;

  public static ChunkEvent begin(int rank, String rail, int sender, long offset, int bytes) {
    ChunkEvent event = new ChunkEvent();
    event.rank = rank;
    event.rail = rail;
    event.sender = sender;
    event.offset = offset;
    event.bytes = bytes;
    event.begin();
    return event;
  }
}
