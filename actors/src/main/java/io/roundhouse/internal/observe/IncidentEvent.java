package io.roundhouse.internal.observe;

import jdk.jfr.Enabled;
import jdk.jfr.Label;
import jdk.jfr.Name;

/** A stall, a failed rail or a failed rank. These are rare, so every recording has them. */
@Name("io.roundhouse.Incident")
@Label("Incident")
@Enabled
public final class IncidentEvent extends RankEvent {
  @Label("What Happened")
  String text = "";

  static void record(int rank, String text) {
    IncidentEvent event = new IncidentEvent();
    event.rank = rank;
    event.text = text;
    event.commit();
  }
}
