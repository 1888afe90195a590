package io.roundhouse.internal.messaging;

import io.roundhouse.internal.operation.Group;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import org.jspecify.annotations.Nullable;

/** What the messaging and link actors tell the membership actor. */
public sealed interface News {
  /** No more messages will come from this rank. */
  record Departed(int rank, How how) implements News {}

  /** How a rank has left. */
  enum How {
    CLOSED,
    ENDED,
    SILENT
  }

  /** This rank has found that another has failed, which the others may not know. */
  record Lost(Notice.Failed notice) implements News {}

  /** A peer says that the fault's rank has failed. */
  record Accused(int peer, Notice.Failed notice) implements News {}

  /** A peer has answered this rank's hail. */
  record Answered(int peer) implements News {}

  /** The group is null if this rank does not have the communicator. */
  record Voted(int peer, Notice.Ballot ballot, @Nullable Group group) implements News {}

  /** Another rank's revocation has taken effect here. */
  record Revoked(Group group, Notice.Revoke notice) implements News {}

  /**
   * This rank starts nothing more. It expects {@link LinkActor.AllTold}, by way of the relay actor.
   */
  record Closed(Fault fault) implements News {}
}
