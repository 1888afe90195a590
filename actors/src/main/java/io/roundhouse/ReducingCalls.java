package io.roundhouse;

import io.roundhouse.internal.collective.Run;
import io.roundhouse.internal.schedules.Counts;
import io.roundhouse.internal.schedules.Digest;
import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.schedules.Shape;
import java.util.Arrays;
import java.util.Objects;

/** Checks and plans the collectives that reduce. */
record ReducingCalls(Members members) {
  /** A {@link Shape} factory for an operation with one count. */
  private interface Elementwise {
    Shape shape(long count, int unitBytes, boolean inPlace, boolean commutative);
  }

  /** Those with one count. */
  Run.Plan plan(Operation operation, Buffer send, Buffer receive, Reduction op, int root) {
    return switch (operation) {
      case REDUCE -> reduce(send, receive, op, root);
      case ALLREDUCE -> elementwise(Shape::allreduce, send, receive, op, members.size());
      case SCAN -> elementwise(Shape::scan, send, receive, op, members.rank() + 1);
      case EXCLUSIVE_SCAN -> elementwise(Shape::exclusiveScan, send, receive, op, members.rank());
      case REDUCE_SCATTER_BLOCK -> reduceScatterBlock(send, receive, op);
      default -> throw new IllegalArgumentException(operation + " does not reduce with one count");
    };
  }

  private Run.Plan elementwise(
      Elementwise operation, Buffer send, Buffer receive, Reduction op, int ranksInResult) {
    Binding data = Binding.reducing(send, receive, op);
    long count = send.count();
    Buffers.requireCount("receive", receive, count);
    boolean inPlace = Buffers.isInPlace(send, receive);
    Shape shape = operation.shape(data.units(count), data.unitBytes(), inPlace, data.commutative());
    return Averaging.ifWanted(data.plan(members, shape, 0, count), op, count, ranksInResult);
  }

  private Run.Plan reduce(Buffer send, Buffer receive, Reduction op, int root) {
    members.requireRank("root", root);
    boolean isRoot = members.rank() == root;
    Binding data = Binding.reducing(send, isRoot ? receive : Buffer.empty(), op);
    long count = send.count();
    if (isRoot) {
      Buffers.requireCount("receive", receive, count);
    }
    boolean inPlace = isRoot && Buffers.isInPlace(send, receive);
    Shape shape =
        Shape.reduce(root, data.units(count), data.unitBytes(), inPlace, data.commutative());
    return Averaging.ifWanted(
        data.plan(members, shape, root, count), op, isRoot ? count : 0, members.size());
  }

  Run.Plan reduceScatter(Buffer send, Buffer receive, long[] counts, Reduction op) {
    Binding data = Binding.reducing(send, receive, op);
    long[] elements = Objects.requireNonNull(counts, "counts").clone();
    Counts checked = Buffers.counts("send", send, elements, members.size());
    boolean inPlace = isInPlace(send, receive, checked.get(members.rank()));
    Counts units = Counts.of(Arrays.stream(elements).map(data::units).toArray());
    Shape shape = Shape.reduceScatter(units, data.unitBytes(), inPlace, data.commutative());
    Run.Plan plan = data.plan(members, shape, (int) Digest.of(elements), checked.total());
    return Averaging.ifWanted(plan, op, checked.get(members.rank()), members.size());
  }

  private Run.Plan reduceScatterBlock(Buffer send, Buffer receive, Reduction op) {
    Binding data = Binding.reducing(send, receive, op);
    long count = Buffers.blockCount("send", send, members.size());
    boolean inPlace = isInPlace(send, receive, count);
    Shape shape =
        Shape.reduceScatterBlock(data.units(count), data.unitBytes(), inPlace, data.commutative());
    return Averaging.ifWanted(data.plan(members, shape, 0, count), op, count, members.size());
  }

  private static boolean isInPlace(Buffer send, Buffer receive, long ownCount) {
    boolean inPlace = Buffers.isInPlace(send, receive);
    if (!inPlace) {
      Buffers.requireCount("receive", receive, ownCount);
    }
    return inPlace;
  }
}
