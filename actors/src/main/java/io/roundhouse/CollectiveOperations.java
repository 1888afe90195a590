package io.roundhouse;

import com.google.errorprone.annotations.CheckReturnValue;
import io.roundhouse.internal.call.AlltoallCalls;
import io.roundhouse.internal.call.GatheringCalls;
import io.roundhouse.internal.call.Members;
import io.roundhouse.internal.call.NeighbourCalls;
import io.roundhouse.internal.call.ReducingCalls;
import io.roundhouse.internal.memory.Combiner;
import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.operation.Plan;
import io.roundhouse.internal.operation.Routine;
import io.roundhouse.internal.reduction.Arithmetic;
import io.roundhouse.internal.schedules.Neighbourhood;
import io.roundhouse.internal.schedules.Operation;
import io.roundhouse.internal.transport.CompiledAlone;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The collective operations. A {@link Communicator} starts them, and {@link PersistentCollectives}
 * plans them for repeated use.
 *
 * <p>Where a buffer holds data for each rank, that data is called the rank's block. The blocks lie
 * end to end in rank order, and the buffer must have exactly the elements that the call needs. For
 * example, to gather 10 elements from each of 4 ranks, the root passes a buffer of 40. Where only
 * the root needs a buffer, the other ranks pass {@link Buffer#empty()}.
 *
 * <p>To work in place, pass the same memory as {@code send} and {@code receive}. A gather, scatter
 * or allgather also works in place if you pass the buffer of all blocks and this rank's own slice
 * of it. Any other overlap is an error.
 *
 * <p>Arrays of counts are copied at the call. A reduction that is not commutative combines the
 * ranks' data in rank order.
 *
 * <p>The neighbour operations need a {@link CartesianCommunicator} or a {@link GraphCommunicator},
 * and have no in-place form.
 *
 * @param <R> a request, or a plan
 */
@CheckReturnValue
public abstract sealed class CollectiveOperations<R> permits Communicator, PersistentCollectives {
  final Members members;
  final @Nullable Neighbourhood topology;

  CollectiveOperations(Members members, @Nullable Neighbourhood topology) {
    this.members = members;
    this.topology = topology;
  }

  abstract R use(Routine routine, Span input, Span output, @Nullable Combiner combiner);

  /** Ends on each rank only after every rank has called it. */
  public final R barrier() {
    return call(Operation.BARRIER, Contiguous.EMPTY, Contiguous.EMPTY, null, 0);
  }

  /** Copies the root's buffer into every other rank's, which has the same type and count. */
  public final R broadcast(Buffer data, int root) {
    return call(Operation.BROADCAST, Buffer.spanOf(data, "data"), data.span, null, root);
  }

  /**
   * Combines all ranks' {@code send} buffers element by element, into the root's {@code receive},
   * which has the same count or is the same memory. Other ranks' {@code receive} is ignored.
   */
  public final R reduce(Buffer send, Buffer receive, Reduction op, int root) {
    return call(
        Operation.REDUCE,
        in(send),
        members.rank() == root ? out(receive) : Contiguous.EMPTY,
        arithmeticOf(op),
        root);
  }

  /**
   * Combines all ranks' {@code send} buffers element by element, into each rank's {@code receive},
   * which has the same count or is the same memory. Every rank gets the same bits.
   */
  public final R allreduce(Buffer send, Buffer receive, Reduction op) {
    return call(Operation.ALLREDUCE, in(send), out(receive), arithmeticOf(op), 0);
  }

  /** Combines all ranks' buffers in place. */
  public final R allreduce(Buffer data, Reduction op) {
    return call(Operation.ALLREDUCE, Buffer.spanOf(data, "data"), data.span, arithmeticOf(op), 0);
  }

  /**
   * Collects rank r's {@code send} as block r of the root's {@code receive}. Any rank may work in
   * place: it passes a buffer of all blocks as both arguments, with its own data already in its
   * block.
   */
  public final R gather(Buffer send, Buffer receive, int root) {
    return call(Operation.GATHER, in(send), out(receive), null, root);
  }

  /**
   * Like {@link #gather}, but rank r's block has {@code counts[r]} elements. Only the root and
   * ranks that work in place need the counts. The others may pass an empty array.
   */
  public final R gatherv(Buffer send, Buffer receive, long[] counts, int root) {
    return use(new GatheringCalls(members).gatherv(in(send), out(receive), counts, root));
  }

  /**
   * Gives block r of the root's {@code send} to rank r's {@code receive}. Any rank may work in
   * place: it passes a buffer of all blocks as both arguments, and receives into its own block of
   * it.
   */
  public final R scatter(Buffer send, Buffer receive, int root) {
    return call(Operation.SCATTER, in(send), out(receive), null, root);
  }

  /**
   * Like {@link #scatter}, but rank r's block has {@code counts[r]} elements. Only the root and
   * ranks that work in place need the counts. The others may pass an empty array.
   */
  public final R scatterv(Buffer send, long[] counts, Buffer receive, int root) {
    return use(new GatheringCalls(members).scatterv(in(send), counts, out(receive), root));
  }

  /**
   * Collects rank r's {@code send} as block r of every rank's {@code receive}. To work in place,
   * pass a buffer of all blocks as both arguments, with this rank's data already in its block.
   */
  public final R allgather(Buffer send, Buffer receive) {
    return call(Operation.ALLGATHER, in(send), out(receive), null, 0);
  }

  /**
   * Like {@link #allgather}, but rank r's block has {@code counts[r]} elements. All ranks pass the
   * same counts.
   */
  public final R allgatherv(Buffer send, Buffer receive, long[] counts) {
    return use(new GatheringCalls(members).allgatherv(in(send), out(receive), counts));
  }

  /**
   * Sends block j of rank i's {@code send} to block i of rank j's {@code receive}. In place, each
   * block is replaced by the one that arrives. If one rank works in place, all must.
   */
  public final R alltoall(Buffer send, Buffer receive) {
    return call(Operation.ALLTOALL, in(send), out(receive), null, 0);
  }

  /**
   * Like {@link #alltoall}, but with a count for each rank, which may be 0. In place, the send
   * counts must equal the receive counts.
   */
  public final R alltoallv(Buffer send, long[] sendCounts, Buffer receive, long[] receiveCounts) {
    return use(
        new AlltoallCalls(members).alltoallv(in(send), sendCounts, out(receive), receiveCounts));
  }

  /**
   * Like {@link #alltoall}, but with a separate buffer for each rank, so that the blocks may differ
   * in type and layout. It has no in-place form.
   */
  public final R alltoallw(List<Buffer> send, List<Buffer> receive) {
    return use(
        new AlltoallCalls(members)
            .alltoallw(Buffer.spansOf(send, "send"), Buffer.spansOf(receive, "receive")));
  }

  /**
   * Combines all ranks' {@code send} buffers, and gives block r of the result to rank r. That block
   * has {@code counts[r]} elements. In place, it is written to the start of the buffer, and the
   * rest of the buffer is undefined.
   */
  public final R reduceScatter(Buffer send, Buffer receive, long[] counts, Reduction op) {
    return use(
        new ReducingCalls(members).reduceScatter(in(send), out(receive), counts, arithmeticOf(op)));
  }

  /** A {@link #reduceScatter} with equal blocks. */
  public final R reduceScatterBlock(Buffer send, Buffer receive, Reduction op) {
    return call(Operation.REDUCE_SCATTER_BLOCK, in(send), out(receive), arithmeticOf(op), 0);
  }

  /** Gives rank r the combination of the {@code send} buffers of ranks 0 to r. */
  public final R scan(Buffer send, Buffer receive, Reduction op) {
    return call(Operation.SCAN, in(send), out(receive), arithmeticOf(op), 0);
  }

  /**
   * Gives rank r the combination of the {@code send} buffers of ranks 0 to r − 1. Rank 0's {@code
   * receive} has the same count, and stays as it is.
   */
  public final R exclusiveScan(Buffer send, Buffer receive, Reduction op) {
    return call(Operation.EXCLUSIVE_SCAN, in(send), out(receive), arithmeticOf(op), 0);
  }

  /** Sends the buffer to every destination of the topology, and receives block i from source i. */
  public final R neighbourAllgather(Buffer send, Buffer receive) {
    return use(neighbours().allgather(in(send), out(receive)));
  }

  /** A {@link #neighbourAllgather} with a count for each source. */
  public final R neighbourAllgatherv(Buffer send, Buffer receive, long[] counts) {
    return use(neighbours().allgatherv(in(send), out(receive), counts));
  }

  /** Sends block j to destination j of the topology, and receives block i from source i. */
  public final R neighbourAlltoall(Buffer send, Buffer receive) {
    return use(neighbours().alltoall(in(send), out(receive)));
  }

  /** A {@link #neighbourAlltoall} with a count for each destination and source. */
  public final R neighbourAlltoallv(
      Buffer send, long[] sendCounts, Buffer receive, long[] receiveCounts) {
    return use(neighbours().alltoallv(in(send), sendCounts, out(receive), receiveCounts));
  }

  /** A {@link #neighbourAlltoall} with a buffer for each destination and source. */
  public final R neighbourAlltoallw(List<Buffer> send, List<Buffer> receive) {
    return use(
        neighbours().alltoallw(Buffer.spansOf(send, "send"), Buffer.spansOf(receive, "receive")));
  }

  /** Runs a {@link CustomCollective} that has no reducing steps. */
  @Incubating
  public final R custom(CustomCollective collective, Buffer send, Buffer receive) {
    return use(
        Objects.requireNonNull(collective, "collective must not be null")
            .plan(members, in(send), out(receive), null));
  }

  /** Runs a {@link CustomCollective} whose reducing steps apply {@code op}. */
  @Incubating
  public final R custom(CustomCollective collective, Buffer send, Buffer receive, Reduction op) {
    return use(
        Objects.requireNonNull(collective, "collective must not be null")
            .plan(members, in(send), out(receive), arithmeticOf(op)));
  }

  /** For a call with one count. */
  @CompiledAlone
  private R call(Operation operation, Span input, Span output, @Nullable Arithmetic op, int root) {
    Routine routine = members.routines.find(operation, input, output, op, root);
    return routine == null
        ? use(members.routines.plan(operation, input, output, op, root))
        : use(
            routine,
            input,
            output,
            op == null ? null : op.combiner(routine.type(), routine.repeatsWork()));
  }

  private R use(Plan plan) {
    return use(plan.routine(), plan.input(), plan.output(), plan.combiner());
  }

  private static Span in(Buffer send) {
    return Buffer.spanOf(send, "send");
  }

  private static Span out(Buffer receive) {
    return Buffer.spanOf(receive, "receive");
  }

  static Arithmetic arithmeticOf(Reduction op) {
    return Objects.requireNonNull(op, "op must not be null").arithmetic;
  }

  private NeighbourCalls neighbours() {
    if (topology == null) {
      throw new IllegalStateException(
          members.name() + " has no neighbours: make a topology with cartesian() or graph()");
    }
    return new NeighbourCalls(members, topology);
  }
}
