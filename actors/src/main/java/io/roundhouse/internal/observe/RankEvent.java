package io.roundhouse.internal.observe;

import java.util.List;
import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Enabled;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.StackTrace;

/** Something that a rank did. Ask {@link Recorded} before making one. */
@Category("Roundhouse")
@Enabled(false)
@StackTrace(false)
public abstract class RankEvent extends Event {
  public static final List<Class<? extends RankEvent>> KINDS =
      List.of(OperationEvent.class, RoundEvent.class, ChunkEvent.class, IncidentEvent.class);

  @Label("Rank")
  @Description("In the world communicator")
  protected int rank;

  RankEvent() {}
}
