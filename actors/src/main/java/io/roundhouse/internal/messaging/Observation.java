package io.roundhouse.internal.messaging;

import io.roundhouse.internal.transfer.Wait;
import io.roundhouse.internal.wire.Notice;
import org.jspecify.annotations.Nullable;

/** What the messaging actor tells the watchdog. */
public sealed interface Observation {
  /** A stalled rank asks what this one does. */
  record Asked(Notice.Query query, boolean entered, @Nullable Wait longest)
      implements Observation {}

  record Answered(Notice.Answer answer) implements Observation {}

  /** A peer waits in a collective that is not among this rank's latest calls. */
  record Inquired(Notice.Inquiry inquiry) implements Observation {}
}
