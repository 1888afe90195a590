package io.roundhouse;

import io.roundhouse.internal.collective.Run;
import io.roundhouse.internal.schedules.Counts;
import io.roundhouse.internal.schedules.Neighbourhood;
import io.roundhouse.internal.schedules.Shape;
import java.util.List;

/** Checks and plans the collectives between neighbours. Only pairs must agree on counts. */
record NeighbourCalls(Membership members, Neighbourhood neighbours) {
  Run.Plan allgather(Buffer send, Buffer receive) {
    Binding data = bind(send, receive);
    Buffers.requireCount("receive", receive, send.count() * sources());
    return plan(data, Shape.neighbourAllgather(neighbours, send.count(), data.unitBytes()));
  }

  Run.Plan allgatherv(Buffer send, Buffer receive, long[] counts) {
    Binding data = bind(send, receive);
    Counts in = Buffers.counts("receive", receive, counts, sources());
    return plan(data, Shape.neighbourAllgatherv(neighbours, send.count(), in, data.unitBytes()));
  }

  Run.Plan alltoall(Buffer send, Buffer receive) {
    Binding data = bind(send, receive);
    long count =
        destinations() > 0
            ? Buffers.blockCount("send", send, destinations())
            : Buffers.blockCount("receive", receive, sources());
    Buffers.requireCount("send", send, count * destinations());
    Buffers.requireCount("receive", receive, count * sources());
    return plan(data, Shape.neighbourAlltoall(neighbours, count, data.unitBytes()));
  }

  Run.Plan alltoallv(Buffer send, long[] sendCounts, Buffer receive, long[] receiveCounts) {
    Binding data = bind(send, receive);
    Counts out = Buffers.counts("send", send, sendCounts, destinations());
    Counts in = Buffers.counts("receive", receive, receiveCounts, sources());
    return plan(data, Shape.neighbourAlltoallv(neighbours, out, in, data.unitBytes()));
  }

  Run.Plan alltoallw(List<Buffer> send, List<Buffer> receive) {
    Buffers.requireDisjoint(send, receive);
    return plan(Binding.ofBlocks(send, receive), shapeOf(send, receive));
  }

  Shape shapeOf(List<Buffer> send, List<Buffer> receive) {
    return Shape.neighbourAlltoallw(
        neighbours,
        Buffers.bytesOf("send", send, destinations()),
        Buffers.bytesOf("receive", receive, sources()));
  }

  private static Binding bind(Buffer send, Buffer receive) {
    Buffers.requireDisjoint(send, receive);
    return Binding.of(send, receive, null);
  }

  private Run.Plan plan(Binding data, Shape shape) {
    return data.plan(members, shape, 0, 0);
  }

  private int sources() {
    return neighbours.sources().size();
  }

  private int destinations() {
    return neighbours.destinations().size();
  }
}
