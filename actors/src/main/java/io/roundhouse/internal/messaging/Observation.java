package io.roundhouse.internal.messaging;

import io.roundhouse.internal.wire.Notice;
import org.jspecify.annotations.Nullable;

/** What the messaging, relay and membership actors tell the watchdog. */
public sealed interface Observation {
  /** A stalled rank asks what this one does. */
  record Asked(Notice.Query query, boolean entered, @Nullable Sighting longest)
      implements Observation {}

  record Answered(Notice.Answer answer) implements Observation {}

  /** Names the oldest pending agreement, or is empty. */
  record Agreeing(String motion) implements Observation {}
}
