package io.roundhouse.internal.call;

import io.roundhouse.ElementType;
import io.roundhouse.internal.memory.Joined;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.operation.Plan;
import io.roundhouse.internal.operation.Routine;
import io.roundhouse.internal.reduction.Arithmetic;
import io.roundhouse.internal.schedules.Schedule;
import io.roundhouse.internal.schedules.Shape;
import io.roundhouse.internal.schedules.algorithms.BoardAlgorithms;
import io.roundhouse.internal.wire.Signature;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A call's checked buffers and reduction, on their way to becoming a plan. */
public record Binding(Span input, Span output, ElementType type, @Nullable Arithmetic op) {
  /** Checks that the types agree and that the output can be written. */
  public static Binding of(Span input, Span output, @Nullable Arithmetic op) {
    Buffers.requireWritable(output);
    return new Binding(input, output, Buffers.commonType(input, output), op);
  }

  /** For a root's buffer, which the schedule calls its output but only reads. */
  static Binding reading(Span data) {
    return new Binding(data, data, data.type(), null);
  }

  /** One buffer for each peer, each with its own type. The unit is a byte. */
  public static Binding ofBlocks(List<Span> input, List<Span> output) {
    output.forEach(Buffers::requireWritable);
    return new Binding(Joined.of(input), Joined.of(output), ElementType.BYTE, null);
  }

  int unitBytes() {
    return op == null ? type.bytes() : op.combinerFor(input, type, false).unitBytes();
  }

  boolean commutative() {
    return op == null || op.commutative;
  }

  /** Converts elements to the units that schedules count in. */
  public long units(long elements) {
    if (op != null && elements % op.groupSize != 0) {
      throw new IllegalArgumentException(
          "%s combines groups of %d elements, and %d is not a multiple of that"
              .formatted(op, op.groupSize, elements));
    }
    return op == null ? elements : elements / op.groupSize;
  }

  /**
   * @param detail the root, or whatever else the ranks must agree on
   * @param count the elements on which they must agree; 0 where only pairs of ranks do
   */
  Plan plan(Members members, Shape shape, int detail, long count) {
    return plan(members, shape, shape.operation().ordinal(), detail, count);
  }

  /** For a call that has another name than its shape. */
  public Plan plan(Members members, Shape shape, int operation, int detail, long count) {
    Signature signature = signature(operation, detail, count);
    return plan(
        members.routines.of(
            shape, () -> routineOf(members, shape, signature), signature, type, unitBytes()));
  }

  /** {@code name} stands for the schedule among the communicator's routines. */
  public Plan plan(Members members, Object name, Supplier<Schedule> schedule, Signature signature) {
    return plan(
        members.routines.of(
            name,
            () -> Routine.of(signature, type, unitBytes(), schedule.get()),
            signature,
            type,
            unitBytes()));
  }

  /** For a schedule that will hardly come again, and would only push others out. */
  public Plan planOnce(Schedule schedule, Signature signature) {
    return plan(Routine.of(signature, type, unitBytes(), schedule));
  }

  public Signature signature(int operation, int detail, long count) {
    // An empty buffer's type says nothing.
    return Signature.of(
        operation, count == 0 ? 0 : type.ordinal(), op == null ? 0 : op.code, detail, count);
  }

  private Routine routineOf(Members members, Shape shape, Signature signature) {
    BoardAlgorithms.Schedules both = members.scheduleWithBoard(shape).orElse(null);
    if (both == null) {
      return Routine.of(signature, type, unitBytes(), members.schedule(shape));
    }
    // Such a call must not change its order of operations when the board comes.
    boolean mayBeNarrowed = type.bytes() == Short.BYTES;
    boolean orderShows =
        op != null
            && shape.bytes() > 0
            && (both.onBoard().team().size() > 2 || mayBeNarrowed)
            && !op.isExact(type);
    return Routine.of(signature, type, unitBytes(), both.byMessages())
        .orOnBoard(both.onBoard(), both.isForced() || orderShows);
  }

  private Plan plan(Routine routine) {
    return new Plan(
        routine,
        input,
        output,
        op == null ? null : op.combinerFor(input, type, routine.repeatsWork()));
  }
}
