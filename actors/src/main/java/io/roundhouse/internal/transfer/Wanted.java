package io.roundhouse.internal.transfer;

import io.roundhouse.Status;
import io.roundhouse.internal.wire.Envelope;
import org.jspecify.annotations.Nullable;

/** A receive or a probe: something that waits for a message and reports its status. */
public abstract sealed class Wanted extends Transfer permits Inbound, Probe {
  private final Outcome<? super Status> outcome;

  Wanted(Group group, int source, long tag, @Nullable Call call, Outcome<? super Status> outcome) {
    super(group, source, tag, call, outcome);
    this.outcome = outcome;
  }

  final void succeed(Envelope message, long count) {
    if (end()) {
      outcome.succeed(
          call != null ? null : new Status(message.source(), (int) message.tag(), count));
    }
  }
}
