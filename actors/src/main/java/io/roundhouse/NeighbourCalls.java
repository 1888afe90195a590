package io.roundhouse;

import io.roundhouse.internal.collective.Run;
import io.roundhouse.internal.schedules.Counts;
import io.roundhouse.internal.schedules.Neighbourhood;
import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.schedules.Shape;
import java.util.List;
import java.util.stream.LongStream;

/** Checks and plans the collectives between neighbours. Only pairs must agree on counts. */
record NeighbourCalls(Members members, Neighbourhood neighbours) {
  Run.Plan allgather(Buffer send, Buffer receive) {
    Binding data = bind(send, receive);
    long out = send.count();
    long in = Buffers.blockCount("receive", receive, sources());
    Shape shape =
        out == in
            ? Shape.neighbourAllgather(neighbours, out, data.unitBytes())
            : Shape.neighbourAllgatherv(neighbours, out, equal(sources(), in), data.unitBytes());
    return plan(data, shape, Operation.NEIGHBOUR_ALLGATHER);
  }

  Run.Plan allgatherv(Buffer send, Buffer receive, long[] counts) {
    Binding data = bind(send, receive);
    Counts in = Buffers.counts("receive", receive, counts, sources());
    return plan(data, Shape.neighbourAllgatherv(neighbours, send.count(), in, data.unitBytes()));
  }

  Run.Plan alltoall(Buffer send, Buffer receive) {
    Binding data = bind(send, receive);
    long out = Buffers.blockCount("send", send, destinations());
    long in = Buffers.blockCount("receive", receive, sources());
    Shape shape =
        out == in
            ? Shape.neighbourAlltoall(neighbours, out, data.unitBytes())
            : Shape.neighbourAlltoallv(
                neighbours, equal(destinations(), out), equal(sources(), in), data.unitBytes());
    return plan(data, shape, Operation.NEIGHBOUR_ALLTOALL);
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
    return plan(data, shape, shape.operation());
  }

  private Run.Plan plan(Binding data, Shape shape, Operation called) {
    return data.plan(members, members.script(shape), called.ordinal(), 0, 0);
  }

  /** In a directed graph, the blocks that a rank sends need not be as long as those it receives. */
  private static Counts equal(int blocks, long count) {
    return Counts.of(LongStream.generate(() -> count).limit(blocks).toArray());
  }

  private int sources() {
    return neighbours.sources().size();
  }

  private int destinations() {
    return neighbours.destinations().size();
  }
}
