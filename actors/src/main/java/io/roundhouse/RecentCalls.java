package io.roundhouse;

import io.roundhouse.internal.collective.Routine;
import io.roundhouse.internal.collective.Run;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.Extent;
import io.roundhouse.internal.memory.Memory;
import io.roundhouse.internal.schedules.Operation;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The routines of a communicator's latest calls with one count. A call that is like an earlier one
 * in all but its buffers' place would pass the same checks and get the same routine, so it skips
 * them. Threads may race here, which is harmless as the entries are immutable.
 */
final class RecentCalls {
  private static final int CAPACITY = 256;

  /** Checks and plans a call that has not been seen. The reduction is null if there is none. */
  interface Planning {
    Run.Plan plan(
        Operation operation, Buffer send, Buffer receive, @Nullable Reduction op, int root);
  }

  /** {@code kind} holds all but the sizes and the reduction. */
  private record Call(
      long kind, long sendBytes, long receiveBytes, @Nullable Reduction op, Routine routine) {}

  private final Planning planning;
  private @Nullable Call @Nullable [] calls;

  RecentCalls(Planning planning) {
    this.planning = planning;
  }

  @SuppressWarnings("ReferenceEquality")
  Run.Plan plan(
      Operation operation, Buffer send, Buffer receive, @Nullable Reduction op, int root) {
    Extent in = Objects.requireNonNull(send, "send").extent();
    Extent out = Objects.requireNonNull(receive, "receive").extent();
    boolean inPlace = in == out;
    if (!(in.span() instanceof Contiguous from && out.span() instanceof Contiguous to)
        || to.isReadOnly()
        || (!inPlace && from.intersects(to))) {
      return planning.plan(operation, send, receive, op, root);
    }
    long kind =
        (long) root << 32
            | operation.ordinal() << 16
            | in.type().ordinal() << 8
            | out.type().ordinal() << 1
            | (inPlace ? 1 : 0);
    long hash =
        ((kind + in.bytes()) * 31 + out.bytes() + (op == null ? 0 : op.code()))
            * 0x9E3779B97F4A7C15L;
    int slot = (int) (hash >>> 56) & (CAPACITY - 2);
    @Nullable Call[] known = calls;
    // Two places for each hash, so that two calls of a loop do not push each other out.
    for (int place = slot; known != null && place < slot + 2; place++) {
      Call call = known[place];
      if (call != null
          && call.kind == kind
          && call.sendBytes == in.bytes()
          && call.receiveBytes == out.bytes()
          && call.op == op) {
        return new Run.Plan(call.routine, in, out);
      }
    }
    Run.Plan plan = planning.plan(operation, send, receive, op, root);
    if (isWholeOrUnused(plan.input(), in) && isWholeOrUnused(plan.output(), out)) {
      remember(slot, new Call(kind, in.bytes(), out.bytes(), op, plan.routine()));
    }
    return plan;
  }

  private void remember(int slot, Call call) {
    @Nullable Call[] known = calls;
    if (known == null) {
      known = calls = new Call[CAPACITY];
    }
    known[slot + 1] = known[slot];
    known[slot] = call;
  }

  @SuppressWarnings("ReferenceEquality")
  private static boolean isWholeOrUnused(Memory planned, Extent given) {
    return planned == given || (planned instanceof Extent extent && extent.bytes() == 0);
  }
}
