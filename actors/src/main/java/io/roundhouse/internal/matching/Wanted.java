package io.roundhouse.internal.matching;

import io.roundhouse.Status;
import io.roundhouse.internal.wire.Envelope;
import io.roundhouse.internal.wire.Fault;
import org.jspecify.annotations.Nullable;

/** A receive or a probe: something that waits for a message and reports its status. */
public abstract sealed class Wanted extends Entry permits Inbound, Probe {
  Group group;
  @Nullable Call call;
  long sinceNanos = Waits.UNSEEN;
  private final Outcome<? super Status> outcome;
  private boolean ended;

  Wanted(Group group, int source, long tag, @Nullable Call call, Outcome<? super Status> outcome) {
    super(group.context(), source, tag);
    this.group = group;
    this.call = call;
    this.outcome = outcome;
  }

  final void restart(Group newGroup, int newSource, long newTag, Call newCall) {
    context = newGroup.context();
    source = newSource;
    tag = newTag;
    group = newGroup;
    call = newCall;
    sinceNanos = Waits.UNSEEN;
    ended = false;
  }

  abstract String verb();

  final boolean isFrom(int worldRank) {
    return source != ANY && group.worldRank(source) == worldRank;
  }

  final void succeed(Envelope envelope) {
    ended = true;
    outcome.succeed(
        call != null
            ? null
            : new Status(envelope.source(), (int) envelope.tag(), envelope.count()));
  }

  /** A deadline or an internal fault may have ended it before. */
  final void fail(Fault fault) {
    if (!ended) {
      ended = true;
      outcome.fail(fault, toString());
    }
  }

  @Override
  public final String toString() {
    return "%s(%s, %s) on %s"
        .formatted(
            verb(),
            source == ANY ? "any source" : "source " + source,
            tag == ANY ? "any tag" : "tag " + tag,
            group.name());
  }
}
