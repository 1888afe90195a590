package io.roundhouse;

import io.roundhouse.internal.collective.Run;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.schedules.Counts;
import io.roundhouse.internal.schedules.Digest;
import io.roundhouse.internal.schedules.Shape;

/** Checks and plans broadcasts, gathers and scatters, in which each rank has one block. */
record GatheringCalls(Members members) {
  Run.Plan broadcast(Buffer data, int root) {
    Binding binding = isRoot(root) ? Binding.reading(data) : Binding.of(data, data, null);
    Shape shape = Shape.broadcast(root, data.count(), binding.unitBytes());
    return binding.plan(members, shape, root, data.count());
  }

  Run.Plan gather(Buffer send, Buffer receive, int root) {
    boolean isRoot = isRoot(root);
    boolean inPlace = isInPlace(send, receive);
    Buffer own = inPlace ? ownBlock("receive", receive) : send;
    if (isRoot) {
      Buffers.requireCount("receive", receive, own.count() * members.size());
    }
    Binding data = Binding.of(own, isRoot ? receive : Buffer.empty(), null);
    Shape shape = Shape.gather(root, own.count(), data.unitBytes(), inPlace && isRoot);
    return data.plan(members, shape, root, own.count());
  }

  Run.Plan scatter(Buffer send, Buffer receive, int root) {
    Buffers.requirePresent(send, receive);
    boolean isRoot = isRoot(root);
    boolean inPlace = isInPlace(receive, send);
    Buffer own = inPlace ? ownBlock("send", send) : receive;
    if (isRoot) {
      Buffers.requireCount("send", send, own.count() * members.size());
    }
    Binding data = Binding.of(isRoot ? send : Buffer.empty(), own, null);
    Shape shape = Shape.scatter(root, own.count(), data.unitBytes(), inPlace && isRoot);
    return data.plan(members, shape, root, own.count());
  }

  Run.Plan gatherv(Buffer send, Buffer receive, long[] counts, int root) {
    boolean isRoot = isRoot(root);
    boolean inPlace = isInPlace(send, receive, counts);
    Counts blocks = isRoot || inPlace ? counts("receive", receive, counts) : Counts.of();
    Buffer own = inPlace ? ownBlock(receive, blocks) : send;
    if (isRoot) {
      Buffers.requireCount("send", own, blocks.get(root));
    }
    Binding data = Binding.of(own, isRoot ? receive : Buffer.empty(), null);
    Counts known = isRoot ? blocks : Counts.of();
    Shape shape = Shape.gatherv(root, own.count(), known, data.unitBytes(), inPlace && isRoot);
    return data.plan(members, shape, root, 0);
  }

  Run.Plan scatterv(Buffer send, long[] counts, Buffer receive, int root) {
    Buffers.requirePresent(send, receive);
    boolean isRoot = isRoot(root);
    boolean inPlace = isInPlace(receive, send, counts);
    Counts blocks = isRoot || inPlace ? counts("send", send, counts) : Counts.of();
    Buffer own = inPlace ? ownBlock(send, blocks) : receive;
    if (isRoot) {
      Buffers.requireCount("receive", own, blocks.get(root));
    }
    Binding data = Binding.of(isRoot ? send : Buffer.empty(), own, null);
    Counts known = isRoot ? blocks : Counts.of();
    Shape shape = Shape.scatterv(root, own.count(), known, data.unitBytes(), inPlace && isRoot);
    return data.plan(members, shape, root, 0);
  }

  Run.Plan allgather(Buffer send, Buffer receive) {
    Binding data = Binding.of(send, receive, null);
    boolean inPlace = isInPlace(send, receive);
    long count = inPlace ? Buffers.blockCount("receive", receive, members.size()) : send.count();
    Buffers.requireCount("receive", receive, count * members.size());
    return data.plan(members, Shape.allgather(count, data.unitBytes(), inPlace), 0, count);
  }

  Run.Plan allgatherv(Buffer send, Buffer receive, long[] counts) {
    Binding data = Binding.of(send, receive, null);
    boolean inPlace = isInPlace(send, receive, counts);
    Counts blocks = counts("receive", receive, counts);
    if (!inPlace) {
      Buffers.requireCount("send", send, blocks.get(members.rank()));
    }
    Shape shape = Shape.allgatherv(blocks, data.unitBytes(), inPlace);
    return data.plan(members, shape, (int) Digest.of(counts), blocks.total());
  }

  /** Whether the block is this rank's own slice of the whole, or all of it. */
  private boolean isInPlace(Buffer block, Buffer whole) {
    return (isWithin(block, whole)
            && block.count() * members.size() == whole.count()
            && Span.same(block.span(), ownBlock("whole", whole).span()))
        || Buffers.isInPlace(block, whole);
  }

  private boolean isInPlace(Buffer block, Buffer whole, long[] counts) {
    return (isWithin(block, whole)
            && Span.same(block.span(), ownBlock(whole, counts("whole", whole, counts)).span()))
        || Buffers.isInPlace(block, whole);
  }

  private static boolean isWithin(Buffer block, Buffer whole) {
    return block != null
        && whole != null
        && block.type() == whole.type()
        && block.count() < whole.count()
        && Span.overlap(block.span(), whole.span());
  }

  private boolean isRoot(int root) {
    members.requireRank("root", root);
    return members.rank() == root;
  }

  private Counts counts(String role, Buffer whole, long[] counts) {
    return Buffers.counts(role, whole, counts, members.size());
  }

  private Buffer ownBlock(String role, Buffer whole) {
    long count = Buffers.blockCount(role, whole, members.size());
    return whole.slice(count * members.rank(), count);
  }

  private Buffer ownBlock(Buffer whole, Counts blocks) {
    return whole.slice(blocks.offset(members.rank()), blocks.get(members.rank()));
  }
}
