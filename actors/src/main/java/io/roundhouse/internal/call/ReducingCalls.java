package io.roundhouse.internal.call;

import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.Narrowed;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.operation.Plan;
import io.roundhouse.internal.reduction.Arithmetic;
import io.roundhouse.internal.schedules.Counts;
import io.roundhouse.internal.schedules.Digest;
import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.schedules.Shape;
import java.util.Arrays;
import java.util.Objects;

/** Checks and plans the collectives that reduce. */
public record ReducingCalls(Members members) {
  /** A {@link Shape} factory for an operation with one count. */
  private interface Elementwise {
    Shape shape(long count, int unitBytes, boolean inPlace, boolean commutative);
  }

  /** Those with one count. */
  public Plan plan(Operation operation, Span send, Span receive, Arithmetic op, int root) {
    return switch (operation) {
      case REDUCE -> reduce(send, receive, op, root);
      case ALLREDUCE ->
          Rounding.after(elementwise(Shape::allreduce, send, receive, op, members.size()));
      case SCAN -> elementwise(Shape::scan, send, receive, op, members.rank() + 1);
      case EXCLUSIVE_SCAN -> elementwise(Shape::exclusiveScan, send, receive, op, members.rank());
      case REDUCE_SCATTER_BLOCK -> reduceScatterBlock(send, receive, op);
      default -> throw new IllegalArgumentException(operation + " does not reduce with one count");
    };
  }

  private Plan elementwise(
      Elementwise operation, Span send, Span receive, Arithmetic op, int ranksInResult) {
    Binding data = Binding.of(send, receive, op);
    long count = send.count();
    Buffers.requireCount("receive", receive, count);
    boolean inPlace = Buffers.isInPlace(send, receive);
    Shape shape = operation.shape(data.units(count), data.unitBytes(), inPlace, data.commutative());
    // Ranks that held the elements in 16 bits would round more often than the others.
    int isNarrowed = send instanceof Narrowed && count > 0 ? 1 : 0;
    return Averaging.of(
        members, data.plan(members, shape, isNarrowed, count), op, count, ranksInResult);
  }

  private Plan reduce(Span send, Span receive, Arithmetic op, int root) {
    boolean isRoot = members.isRoot(root);
    Binding data = Binding.of(send, isRoot ? receive : Contiguous.EMPTY, op);
    long count = send.count();
    if (isRoot) {
      Buffers.requireCount("receive", receive, count);
    }
    boolean inPlace = isRoot && Buffers.isInPlace(send, receive);
    Shape shape =
        Shape.reduce(root, data.units(count), data.unitBytes(), inPlace, data.commutative());
    return Averaging.of(
        members, data.plan(members, shape, root, count), op, isRoot ? count : 0, members.size());
  }

  public Plan reduceScatter(Span send, Span receive, long[] counts, Arithmetic op) {
    Binding data = Binding.of(send, receive, op);
    long[] elements = Objects.requireNonNull(counts, "counts must not be null").clone();
    Counts checked = Buffers.counts("send", send, elements, members.size());
    boolean inPlace = isInPlace(send, receive, checked.get(members.rank()));
    Counts units = Counts.of(Arrays.stream(elements).map(data::units).toArray());
    Shape shape = Shape.reduceScatter(units, data.unitBytes(), inPlace, data.commutative());
    Plan plan = data.plan(members, shape, (int) Digest.of(elements), checked.total());
    return Averaging.of(members, plan, op, checked.get(members.rank()), members.size());
  }

  private Plan reduceScatterBlock(Span send, Span receive, Arithmetic op) {
    Binding data = Binding.of(send, receive, op);
    long count = Buffers.blockCount("send", send, members.size());
    boolean inPlace = isInPlace(send, receive, count);
    Shape shape =
        Shape.reduceScatterBlock(data.units(count), data.unitBytes(), inPlace, data.commutative());
    return Averaging.of(members, data.plan(members, shape, 0, count), op, count, members.size());
  }

  private static boolean isInPlace(Span send, Span receive, long ownCount) {
    boolean inPlace = Buffers.isInPlace(send, receive);
    if (!inPlace) {
      Buffers.requireCount("receive", receive, ownCount);
    }
    return inPlace;
  }
}
