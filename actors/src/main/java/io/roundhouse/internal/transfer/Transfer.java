package io.roundhouse.internal.transfer;

import io.roundhouse.internal.match.Entry;
import io.roundhouse.internal.wire.Fault;
import org.jspecify.annotations.Nullable;

/** A send, receive or probe. Once it has been told to the messaging actor, it is that actor's. */
public abstract sealed class Transfer extends Entry permits Outbound, Wanted {
  public final Group group;

  /** Null in point-to-point traffic. */
  public final @Nullable Call call;

  private final Outcome<?> outcome;
  // Its place in a line of waits.
  @Nullable WaitLine line;
  @Nullable Transfer older;
  @Nullable Transfer newer;
  Waits.Place place = Waits.Place.POSTED;
  int awaitedMember;
  long sinceNanos = WaitLine.UNSEEN;
  private boolean ended;

  Transfer(Group group, int member, long tag, @Nullable Call call, Outcome<?> outcome) {
    super(group.context(), member, tag);
    this.group = group;
    this.call = call;
    this.outcome = outcome;
  }

  public abstract String verb();

  /** The other end's rank in the job. There must be no wildcard. */
  public final int peer() {
    return group.worldRank(member);
  }

  public final boolean hasEnded() {
    return ended;
  }

  /** A deadline or an internal fault may have ended it before. */
  public final void fail(Fault fault) {
    if (end()) {
      outcome.fail(fault, this);
    }
  }

  /** Where it waits, if it does. */
  public final Waits.Place place() {
    return place;
  }

  /** The rank in the job that it waits for. It must not be an unmatched wildcard. */
  public final int awaitedRank() {
    return group.worldRank(awaitedMember);
  }

  /** Whether a sweep at or before that time found it waiting. */
  public final boolean hasWaitedSince(long nanos) {
    return sinceNanos != WaitLine.UNSEEN && sinceNanos - nanos <= 0;
  }

  /** Returns false if it had ended already. */
  final boolean end() {
    boolean pending = !ended;
    ended = true;
    if (line != null) {
      line.remove(this);
    }
    return pending;
  }

  @Override
  public final String toString() {
    return Wait.describe(verb(), member, tag, group);
  }
}
