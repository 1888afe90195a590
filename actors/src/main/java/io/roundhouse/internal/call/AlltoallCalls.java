package io.roundhouse.internal.call;

import io.roundhouse.internal.memory.Contiguous;
import io.roundhouse.internal.memory.Span;
import io.roundhouse.internal.operation.Plan;
import io.roundhouse.internal.reduction.Arithmetic;
import io.roundhouse.internal.reduction.BuiltIn;
import io.roundhouse.internal.schedules.Counts;
import io.roundhouse.internal.schedules.Digest;
import io.roundhouse.internal.schedules.Shape;
import io.roundhouse.internal.wire.Signature;
import java.util.List;

/** Checks and plans the all-to-alls. In place they send other messages, so all ranks must be. */
public record AlltoallCalls(Members members) {
  /** Among fewer ranks, comparing the counts would take about as many links as the empty blocks. */
  private static final int FEWEST_RANKS_TO_SKIP_BLOCKS = 8;

  private static final Arithmetic SUM = Arithmetic.of(BuiltIn.SUM);

  public Plan alltoall(Span send, Span receive) {
    Binding data = Binding.of(send, receive, null);
    long count = Buffers.blockCount("send", send, members.size());
    Buffers.requireCount("receive", receive, send.count());
    boolean inPlace = Buffers.isInPlace(send, receive);
    Shape shape = Shape.alltoall(count, data.unitBytes(), inPlace);
    return data.plan(members, shape, inPlace ? 1 : 0, count);
  }

  public Plan alltoallv(Span send, long[] sendCounts, Span receive, long[] receiveCounts) {
    Binding data = Binding.of(send, receive, null);
    Counts out = Buffers.counts("send", send, sendCounts, members.size());
    Counts in = Buffers.counts("receive", receive, receiveCounts, members.size());
    requireOwnBlocksAgree(out, in);
    boolean inPlace = Buffers.isInPlace(send, receive);
    if (inPlace && !out.equals(in)) {
      throw new IllegalArgumentException("In place, the send and receive counts must be equal");
    }
    int detail = out.total() + in.total() == 0 ? Signature.ANY_DETAIL : inPlace ? 1 : 0;
    return plan(data, Shape.alltoallv(out, in, data.unitBytes(), inPlace), detail);
  }

  public Plan alltoallw(List<Span> send, List<Span> receive) {
    Counts out = Buffers.bytesOf("send", send, members.size());
    Counts in = Buffers.bytesOf("receive", receive, members.size());
    requireOwnBlocksAgree(out, in);
    Buffers.commonType(send.get(members.rank()), receive.get(members.rank()));
    Buffers.requireDisjoint(send, receive);
    return plan(Binding.ofBlocks(send, receive), Shape.alltoallw(out, in), 0);
  }

  /**
   * The ranks first add up their {@link #balance}s. If the sum is 0 they agree on all counts, and
   * leave the empty blocks out. Otherwise they send every block, which shows the pair that differs.
   */
  private Plan plan(Binding data, Shape shape, int detail) {
    if (members.size() < FEWEST_RANKS_TO_SKIP_BLOCKS) {
      return data.plan(members, shape, detail, 0);
    }
    Signature signature = data.signature(shape.operation().ordinal(), detail, 0);
    Plan sparse =
        data.plan(
            members,
            List.of(shape),
            () -> members.schedule(shape).withoutEmptyTransfers(),
            signature);
    long[] sum = new long[1];
    Shape summing = Shape.allreduce(1, Long.BYTES, false, true);
    return Binding.of(Contiguous.of(balance(shape)), Contiguous.of(sum), SUM)
        .plan(members, summing, () -> members.schedule(summing), signature)
        .followedBy(
            (_, answer) ->
                answer.proceed(sum[0] == 0 ? sparse : data.plan(members, shape, detail, 0)));
  }

  /** A hash of each block that this rank sends, less one of each that it expects. */
  private long balance(Shape shape) {
    int rank = members.rank();
    long balance = 0;
    for (int peer = 0; peer < members.size(); peer++) {
      balance +=
          hash(rank, peer, shape.sends().get(peer), shape)
              - hash(peer, rank, shape.receives().get(peer), shape);
    }
    return balance;
  }

  private static long hash(int from, int to, long units, Shape shape) {
    return units == 0 ? 0 : Digest.of(from, to, units * shape.unitBytes(), shape.inPlace() ? 1 : 0);
  }

  private void requireOwnBlocksAgree(Counts out, Counts in) {
    if (out.get(members.rank()) != in.get(members.rank())) {
      throw new IllegalArgumentException(
          "Rank %d's own send and receive blocks differ in length".formatted(members.rank()));
    }
  }
}
