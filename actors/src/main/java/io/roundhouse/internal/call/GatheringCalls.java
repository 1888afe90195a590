package io.roundhouse.internal.call;

import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.operation.Plan;
import io.roundhouse.internal.schedules.Counts;
import io.roundhouse.internal.schedules.Digest;
import io.roundhouse.internal.schedules.Shape;

/** Checks and plans broadcasts, gathers and scatters, in which each rank has one block. */
public record GatheringCalls(Members members) {
  public Plan broadcast(Span data, int root) {
    Binding binding = members.isRoot(root) ? Binding.reading(data) : Binding.of(data, data, null);
    Shape shape = Shape.broadcast(root, data.count(), binding.unitBytes());
    Plan plan = binding.plan(members, shape, root, data.count());
    return members.isRoot(root) ? Rounding.after(plan) : plan;
  }

  public Plan gather(Span send, Span receive, int root) {
    boolean isRoot = members.isRoot(root);
    boolean inPlace = isInPlace(send, receive);
    Span own = inPlace ? ownBlock("receive", receive) : send;
    if (isRoot) {
      Buffers.requireCount("receive", receive, own.count() * members.size());
    }
    Binding data = Binding.of(own, isRoot ? receive : Contiguous.EMPTY, null);
    Shape shape = Shape.gather(root, own.count(), data.unitBytes(), inPlace && isRoot);
    return data.plan(members, shape, root, own.count());
  }

  public Plan scatter(Span send, Span receive, int root) {
    boolean isRoot = members.isRoot(root);
    boolean inPlace = isInPlace(receive, send);
    Span own = inPlace ? ownBlock("send", send) : receive;
    if (isRoot) {
      Buffers.requireCount("send", send, own.count() * members.size());
    }
    Binding data = Binding.of(isRoot ? send : Contiguous.EMPTY, own, null);
    Shape shape = Shape.scatter(root, own.count(), data.unitBytes(), inPlace && isRoot);
    return data.plan(members, shape, root, own.count());
  }

  public Plan gatherv(Span send, Span receive, long[] counts, int root) {
    boolean isRoot = members.isRoot(root);
    boolean inPlace = isInPlace(send, receive, counts);
    Counts blocks = isRoot || inPlace ? counts("receive", receive, counts) : Counts.of();
    Span own = inPlace ? ownBlock(receive, blocks) : send;
    if (isRoot) {
      Buffers.requireCount("send", own, blocks.get(root));
    }
    Binding data = Binding.of(own, isRoot ? receive : Contiguous.EMPTY, null);
    Counts known = isRoot ? blocks : Counts.of();
    Shape shape = Shape.gatherv(root, own.count(), known, data.unitBytes(), inPlace && isRoot);
    return data.plan(members, shape, root, 0);
  }

  public Plan scatterv(Span send, long[] counts, Span receive, int root) {
    boolean isRoot = members.isRoot(root);
    boolean inPlace = isInPlace(receive, send, counts);
    Counts blocks = isRoot || inPlace ? counts("send", send, counts) : Counts.of();
    Span own = inPlace ? ownBlock(send, blocks) : receive;
    if (isRoot) {
      Buffers.requireCount("receive", own, blocks.get(root));
    }
    Binding data = Binding.of(isRoot ? send : Contiguous.EMPTY, own, null);
    Counts known = isRoot ? blocks : Counts.of();
    Shape shape = Shape.scatterv(root, own.count(), known, data.unitBytes(), inPlace && isRoot);
    return data.plan(members, shape, root, 0);
  }

  public Plan allgather(Span send, Span receive) {
    Binding data = Binding.of(send, receive, null);
    boolean inPlace = isInPlace(send, receive);
    long count = inPlace ? Buffers.blockCount("receive", receive, members.size()) : send.count();
    Buffers.requireCount("receive", receive, count * members.size());
    Plan plan = data.plan(members, Shape.allgather(count, data.unitBytes(), inPlace), 0, count);
    return inPlace ? Rounding.after(plan) : plan;
  }

  public Plan allgatherv(Span send, Span receive, long[] counts) {
    Binding data = Binding.of(send, receive, null);
    boolean inPlace = isInPlace(send, receive, counts);
    Counts blocks = counts("receive", receive, counts);
    if (!inPlace) {
      Buffers.requireCount("send", send, blocks.get(members.rank()));
    }
    Shape shape = Shape.allgatherv(blocks, data.unitBytes(), inPlace);
    Plan plan = data.plan(members, shape, (int) Digest.of(counts), blocks.total());
    return inPlace ? Rounding.after(plan) : plan;
  }

  /** Whether the block is this rank's own slice of the whole, or all of it. */
  private boolean isInPlace(Span block, Span whole) {
    return (isWithin(block, whole)
            && block.count() * members.size() == whole.count()
            && Span.same(block, ownBlock("whole", whole)))
        || Buffers.isInPlace(block, whole);
  }

  private boolean isInPlace(Span block, Span whole, long[] counts) {
    return (isWithin(block, whole)
            && Span.same(block, ownBlock(whole, counts("whole", whole, counts))))
        || Buffers.isInPlace(block, whole);
  }

  private static boolean isWithin(Span block, Span whole) {
    return block.type() == whole.type()
        && block.count() < whole.count()
        && Span.overlap(block, whole);
  }

  private Counts counts(String role, Span whole, long[] counts) {
    return Buffers.counts(role, whole, counts, members.size());
  }

  private Span ownBlock(String role, Span whole) {
    long count = Buffers.blockCount(role, whole, members.size());
    return whole.elements(count * members.rank(), count);
  }

  private Span ownBlock(Span whole, Counts blocks) {
    return whole.elements(blocks.offset(members.rank()), blocks.get(members.rank()));
  }
}
