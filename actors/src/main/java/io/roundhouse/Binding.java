package io.roundhouse;

import io.roundhouse.internal.collective.Routine;
import io.roundhouse.internal.collective.Run;
import io.roundhouse.internal.memory.Combiner;
import io.roundhouse.internal.memory.Extent;
import io.roundhouse.internal.memory.Memory;
import io.roundhouse.internal.reduction.Combiners;
import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.schedules.Script;
import io.roundhouse.internal.schedules.Shape;
import io.roundhouse.internal.transfer.Call;
import io.roundhouse.internal.wire.Signature;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A call's checked buffers and reduction, on their way to becoming a plan. */
record Binding(Memory input, Memory output, ElementType type, @Nullable Reduction op) {
  private static final int NO_REDUCTION = 0;

  /** Checks that the types agree and that the output can be written. */
  static Binding of(Buffer input, Buffer output, @Nullable Reduction op) {
    Buffers.requirePresent(input, output);
    Buffers.requireWritable(output);
    ElementType type = Buffers.commonType(input, output);
    return new Binding(whole(input, type), whole(output, type), type, op);
  }

  static Binding reducing(Buffer input, Buffer output, Reduction op) {
    return of(input, output, Objects.requireNonNull(op, "op"));
  }

  /** For a root's buffer, which the schedule calls its output but only reads. */
  static Binding reading(Buffer data) {
    Memory memory = whole(data, data.type());
    return new Binding(memory, memory, data.type(), null);
  }

  /** One buffer for each peer, each with its own type. The unit is a byte. */
  static Binding ofBlocks(List<Buffer> input, List<Buffer> output) {
    output.forEach(Buffers::requireWritable);
    return new Binding(blocks(input), blocks(output), ElementType.BYTE, null);
  }

  int unitBytes() {
    return op == null ? type.bytes() : op.combiner(type).unitBytes();
  }

  boolean commutative() {
    return op == null || op.isCommutative();
  }

  /** Converts elements to the units that schedules count in. */
  long units(long elements) {
    if (op == null || op.groupSize() == 1) {
      return elements;
    }
    if (elements % op.groupSize() != 0) {
      throw new IllegalArgumentException(
          "%s combines groups of %d elements, and %d is not a multiple of that"
              .formatted(op, op.groupSize(), elements));
    }
    return elements / op.groupSize();
  }

  /**
   * @param detail the root, or whatever else the ranks must agree on
   * @param count the elements on which they must agree; 0 where only pairs of ranks do
   */
  Run.Plan plan(Members members, Shape shape, int detail, long count) {
    return plan(members, members.script(shape), shape.operation().ordinal(), detail, count);
  }

  Run.Plan plan(Members members, Script script, int operation, int detail, long count) {
    // An empty buffer's type says nothing.
    int typeCode = count == 0 ? 0 : type.ordinal();
    int reduction = op == null ? NO_REDUCTION : op.code();
    Signature signature = Signature.of(operation, typeCode, reduction, detail, count);
    Call call = new CollectiveCall(members.rank(), signature);
    Combiner combiner = op == null ? null : op.combiner(type);
    if (combiner != null
        && operation == Operation.ALLREDUCE.ordinal()
        && script.mayRepeatOthersWork()) {
      combiner = Combiners.withCanonicalNans(combiner, type);
    }
    Routine routine = new Routine(call, script, type, unitBytes(), combiner, null);
    return new Run.Plan(routine, input, output);
  }

  private static Extent whole(Buffer buffer, ElementType type) {
    return type == buffer.type() ? buffer.extent() : Extent.whole(buffer.span(), type);
  }

  private static Memory blocks(List<Buffer> buffers) {
    return buffers.isEmpty()
        ? whole(Buffer.empty(), ElementType.BYTE)
        : Memory.Parts.of(buffers.stream().map(block -> whole(block, block.type())).toList());
  }
}
