package io.roundhouse.internal.call;

import io.roundhouse.ElementType;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.operation.Plan;
import io.roundhouse.internal.operation.Routine;
import io.roundhouse.internal.reduction.Arithmetic;
import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.schedules.Shape;
import io.roundhouse.internal.wire.Signature;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A communicator's routines. Any call finds its routine here once it has been checked. A call with
 * one count that is like an earlier one in all but its buffers' place skips the checks too. Threads
 * may race here, which is harmless as the entries are immutable.
 */
public final class Routines {
  private static final int CAPACITY = 256;
  private static final @Nullable Seen[] NONE = new Seen[CAPACITY];

  private record Key(Object schedule, Signature signature, ElementType type, int unitBytes) {}

  /** A call's {@code kind} holds all but its sizes and its reduction. */
  private record Seen(long kind, long inputBytes, long outputBytes, long op, Routine routine) {
    boolean is(long otherKind, long input, long output, long otherOp) {
      return ((kind ^ otherKind) | (inputBytes ^ input) | (outputBytes ^ output) | (op ^ otherOp))
          == 0;
    }
  }

  private final Members members;
  private final Map<Key, Routine> byKey = new ConcurrentHashMap<>();
  private @Nullable Seen[] seen = NONE;

  Routines(Members members) {
    this.members = members;
  }

  /** The routine of a call with one count, or null if its buffers have to be checked each time. */
  @SuppressWarnings("ReferenceEquality")
  public @Nullable Routine find(
      Operation operation, Span input, Span output, @Nullable Arithmetic op, int root) {
    if (!(input instanceof Contiguous from && output instanceof Contiguous to) || to.isReadOnly()) {
      return null;
    }
    boolean inPlace = from == to || from.intersects(to);
    // In place, a gather or a scatter works on a slice of its buffer.
    if (inPlace
        && ((from != to && !from.equals(to))
            || operation == Operation.GATHER
            || operation == Operation.SCATTER)) {
      return null;
    }
    long kind =
        (long) root << 32
            | operation.ordinal() << 16
            | from.type().ordinal() << 8
            | to.type().ordinal() << 1
            | (inPlace ? 1 : 0);
    long key = op == null ? 0 : op.key;
    int slot =
        (int) ((((kind + from.bytes()) * 31 + to.bytes() + key) * 0x9E3779B97F4A7C15L) >>> 56)
            & (CAPACITY - 2);
    // Two places for each hash, so that two calls of a loop do not push each other out.
    @Nullable Seen[] calls = seen;
    Seen call = calls[slot];
    if (call != null && call.is(kind, from.bytes(), to.bytes(), key)) {
      return call.routine;
    }
    call = calls[slot + 1];
    if (call == null || !call.is(kind, from.bytes(), to.bytes(), key)) {
      call =
          new Seen(
              kind,
              from.bytes(),
              to.bytes(),
              key,
              plan(operation, input, output, op, root).routine());
      calls = calls == NONE ? new Seen[CAPACITY] : calls;
      calls[slot + 1] = calls[slot];
      calls[slot] = call;
      seen = calls;
    }
    return call.routine;
  }

  /** Checks and plans a call with one count. */
  public Plan plan(
      Operation operation, Span input, Span output, @Nullable Arithmetic op, int root) {
    GatheringCalls gathering = new GatheringCalls(members);
    return switch (operation) {
      case BARRIER -> Binding.reading(input).plan(members, Shape.barrier(), 0, 0);
      case BROADCAST -> gathering.broadcast(input, root);
      case GATHER -> gathering.gather(input, output, root);
      case SCATTER -> gathering.scatter(input, output, root);
      case ALLGATHER -> gathering.allgather(input, output);
      case ALLTOALL -> new AlltoallCalls(members).alltoall(input, output);
      default ->
          new ReducingCalls(members)
              .plan(operation, input, output, Objects.requireNonNull(op), root);
    };
  }

  /** {@code name} stands for the schedule. The routine is made only if it is not here. */
  Routine of(
      Object name, Supplier<Routine> maker, Signature signature, ElementType type, int unitBytes) {
    Key key = new Key(name, signature, type, unitBytes);
    Routine routine = byKey.get(key);
    if (routine == null) {
      routine = maker.get();
      if (byKey.size() >= CAPACITY) {
        byKey.clear();
      }
      byKey.put(key, routine);
    }
    return routine;
  }

  void clear() {
    byKey.clear();
    seen = NONE;
  }
}
