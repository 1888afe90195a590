package io.roundhouse;

import io.roundhouse.internal.collective.Run;
import io.roundhouse.internal.schedules.Counts;
import io.roundhouse.internal.schedules.Shape;
import io.roundhouse.internal.wire.Signature;
import java.util.List;

/** Checks and plans the all-to-alls. In place they send other messages, so all ranks must be. */
record AlltoallCalls(Members members) {
  Run.Plan alltoall(Buffer send, Buffer receive) {
    Binding data = Binding.of(send, receive, null);
    long count = Buffers.blockCount("send", send, members.size());
    Buffers.requireCount("receive", receive, send.count());
    boolean inPlace = Buffers.isInPlace(send, receive);
    Shape shape = Shape.alltoall(count, data.unitBytes(), inPlace);
    return data.plan(members, shape, inPlace ? 1 : 0, count);
  }

  Run.Plan alltoallv(Buffer send, long[] sendCounts, Buffer receive, long[] receiveCounts) {
    Binding data = Binding.of(send, receive, null);
    Counts out = Buffers.counts("send", send, sendCounts, members.size());
    Counts in = Buffers.counts("receive", receive, receiveCounts, members.size());
    requireOwnBlocksAgree(out, in);
    boolean inPlace = Buffers.isInPlace(send, receive);
    if (inPlace && !out.equals(in)) {
      throw new IllegalArgumentException("In place, the send and receive counts must be equal");
    }
    int detail = out.total() + in.total() == 0 ? Signature.ANY_DETAIL : inPlace ? 1 : 0;
    return data.plan(members, Shape.alltoallv(out, in, data.unitBytes(), inPlace), detail, 0);
  }

  Run.Plan alltoallw(List<Buffer> send, List<Buffer> receive) {
    Counts out = Buffers.bytesOf("send", send, members.size());
    Counts in = Buffers.bytesOf("receive", receive, members.size());
    requireOwnBlocksAgree(out, in);
    Buffers.commonType(send.get(members.rank()), receive.get(members.rank()));
    Buffers.requireDisjoint(send, receive);
    return Binding.ofBlocks(send, receive).plan(members, Shape.alltoallw(out, in), 0, 0);
  }

  private void requireOwnBlocksAgree(Counts out, Counts in) {
    if (out.get(members.rank()) != in.get(members.rank())) {
      throw new IllegalArgumentException(
          "Rank %d's own send and receive blocks differ in length".formatted(members.rank()));
    }
  }
}
