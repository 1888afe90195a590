package io.roundhouse.internal.call;

import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.operation.Plan;
import io.roundhouse.internal.schedules.Counts;
import io.roundhouse.internal.schedules.Neighbourhood;
import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.schedules.Shape;
import java.util.List;
import java.util.stream.LongStream;

/** Checks and plans the collectives between neighbours. Only pairs must agree on counts. */
public record NeighbourCalls(Members members, Neighbourhood neighbours) {
  public Plan allgather(Span send, Span receive) {
    Binding data = bind(send, receive);
    long out = send.count();
    long in = Buffers.blockCount("receive", receive, sources());
    Shape shape =
        out == in
            ? Shape.neighbourAllgather(neighbours, out, data.unitBytes())
            : Shape.neighbourAllgatherv(neighbours, out, equal(sources(), in), data.unitBytes());
    return plan(data, shape, Operation.NEIGHBOUR_ALLGATHER);
  }

  public Plan allgatherv(Span send, Span receive, long[] counts) {
    Binding data = bind(send, receive);
    Counts in = Buffers.counts("receive", receive, counts, sources());
    return plan(data, Shape.neighbourAllgatherv(neighbours, send.count(), in, data.unitBytes()));
  }

  public Plan alltoall(Span send, Span receive) {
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

  public Plan alltoallv(Span send, long[] sendCounts, Span receive, long[] receiveCounts) {
    Binding data = bind(send, receive);
    Counts out = Buffers.counts("send", send, sendCounts, destinations());
    Counts in = Buffers.counts("receive", receive, receiveCounts, sources());
    return plan(data, Shape.neighbourAlltoallv(neighbours, out, in, data.unitBytes()));
  }

  public Plan alltoallw(List<Span> send, List<Span> receive) {
    Buffers.requireDisjoint(send, receive);
    return plan(Binding.ofBlocks(send, receive), shapeOf(send, receive));
  }

  public Shape shapeOf(List<Span> send, List<Span> receive) {
    return Shape.neighbourAlltoallw(
        neighbours,
        Buffers.bytesOf("send", send, destinations()),
        Buffers.bytesOf("receive", receive, sources()));
  }

  private static Binding bind(Span send, Span receive) {
    Buffers.requireDisjoint(send, receive);
    return Binding.of(send, receive, null);
  }

  private Plan plan(Binding data, Shape shape) {
    return plan(data, shape, shape.operation());
  }

  private Plan plan(Binding data, Shape shape, Operation called) {
    return data.plan(members, shape, called.ordinal(), 0, 0);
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
