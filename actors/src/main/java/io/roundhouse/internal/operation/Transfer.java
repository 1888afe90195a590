package io.roundhouse.internal.operation;

import io.roundhouse.internal.request.Promise;
import io.roundhouse.internal.request.TimeLimit;
import io.roundhouse.internal.wire.Fault;
import org.jspecify.annotations.Nullable;

/**
 * A send, a receive, a probe or a seat. One of the program's is its own request. One of a
 * collective reports to its run instead. Once it has been told to the messaging actor, it is that
 * actor's.
 */
public abstract sealed class Transfer<T extends @Nullable Object> extends Promise<T>
    permits Seat, Send, Wanted {
  public Context context;

  /** Null in point-to-point traffic. */
  public @Nullable Run<?> run;

  /** A posted receive or probe has none until a sweep sees it. */
  Waits.@Nullable Wait wait;

  boolean ended;

  Transfer(Context context, int member, long tag) {
    super(context.home);
    this.context = context;
    this.member = member;
    this.tag = tag;
  }

  public abstract String verb();

  /** The other end's rank in the job. There must be no wildcard. */
  public final int peer() {
    return context.group.worldRank(member);
  }

  public final Waits.@Nullable Wait waiting() {
    return wait;
  }

  public final boolean hasEnded() {
    return ended;
  }

  /** A deadline may have ended it before. */
  @Override
  public void fail(Fault fault) {
    if (!end()) {
      return;
    }
    if (run == null) {
      letGoOfBuffer();
      super.fail(fault);
    } else {
      run.giveUp(fault);
      run.onTransferEnded();
    }
  }

  void letGoOfBuffer() {}

  /** Returns false if it had ended already. */
  final boolean end() {
    if (wait != null) {
      wait.leave();
    }
    boolean pending = !ended;
    ended = true;
    return pending;
  }

  @Override
  protected final void expire(TimeLimit limit) {
    context.interrupter.expire(this, limit);
  }

  @Override
  protected final String reasonOf(Fault fault) {
    return context.group.reasonOf(fault);
  }

  @Override
  public final String toString() {
    return describe(verb(), member, tag, context.group);
  }

  public static String describe(String verb, int member, long tag, Group group) {
    String role = verb.equals(Send.VERB) ? "destination " : "source ";
    return "%s(%s, %s) on %s"
        .formatted(
            verb,
            member == ANY ? "any source" : role + group.number(member),
            tag == ANY ? "any tag" : "tag " + tag,
            group.name());
  }
}
