package io.roundhouse.internal.messaging;

import io.roundhouse.internal.transfer.Waits;
import io.roundhouse.internal.wire.Notice;
import org.jspecify.annotations.Nullable;

/** What the messaging actor tells the watchdog. */
public sealed interface Observation {
  /** A stalled peer asks what this rank does. */
  record Asked(int peer, Notice.Query query, boolean entered, Waits.@Nullable Wait longest)
      implements Observation {}

  record Answered(Notice.Answer answer) implements Observation {}

  /** A query went nowhere, as the member has left the job. */
  record Absent(Notice.Query query) implements Observation {}

  /** A peer waits in a collective that is not among this rank's latest calls. */
  record Inquired(Notice.Inquiry inquiry) implements Observation {}
}
