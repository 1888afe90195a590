package mpi;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The reducing collectives in Open MPI's dialect. */
abstract class ReductionCalls extends ExchangeCalls {
  public void reduce(
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      int count,
      Datatype type,
      Op op,
      int root) {
    iReduce(sendbuf, recvbuf, count, type, op, root).waitFor();
  }

  public Request iReduce(
      @Nullable Object sendbuf,
      @Nullable Object recvbuf,
      int count,
      Datatype type,
      Op op,
      int root) {
    return start(
        () ->
            reductions(operand(sendbuf, count, type, op), op)
                .reduce(() -> operand(recvbuf, count, type, op), root));
  }

  /** In place. */
  public void reduce(@Nullable Object buf, int count, Datatype type, Op op, int root) {
    reduce(buf, buf, count, type, op, root);
  }

  public Request iReduce(@Nullable Object buf, int count, Datatype type, Op op, int root) {
    return iReduce(buf, buf, count, type, op, root);
  }

  public void allReduce(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
    iAllReduce(sendbuf, recvbuf, count, type, op).waitFor();
  }

  public Request iAllReduce(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
    return start(
        () ->
            reductions(operand(sendbuf, count, type, op), op)
                .allreduce(operand(recvbuf, count, type, op)));
  }

  /** In place. */
  public void allReduce(@Nullable Object buf, int count, Datatype type, Op op) {
    allReduce(buf, buf, count, type, op);
  }

  public Request iAllReduce(@Nullable Object buf, int count, Datatype type, Op op) {
    return iAllReduce(buf, buf, count, type, op);
  }

  public void scan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
    iScan(sendbuf, recvbuf, count, type, op).waitFor();
  }

  public Request iScan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
    return start(
        () ->
            reductions(operand(sendbuf, count, type, op), op)
                .scan(operand(recvbuf, count, type, op), true));
  }

  /** In place. */
  public void scan(@Nullable Object buf, int count, Datatype type, Op op) {
    scan(buf, buf, count, type, op);
  }

  public Request iScan(@Nullable Object buf, int count, Datatype type, Op op) {
    return iScan(buf, buf, count, type, op);
  }

  public void exScan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
    iExScan(sendbuf, recvbuf, count, type, op).waitFor();
  }

  public Request iExScan(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
    return start(
        () ->
            reductions(operand(sendbuf, count, type, op), op)
                .scan(operand(recvbuf, count, type, op), false));
  }

  /** In place. */
  public void exScan(@Nullable Object buf, int count, Datatype type, Op op) {
    exScan(buf, buf, count, type, op);
  }

  public Request iExScan(@Nullable Object buf, int count, Datatype type, Op op) {
    return iExScan(buf, buf, count, type, op);
  }

  public void reduceScatter(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op) {
    iReduceScatter(sendbuf, recvbuf, recvcounts, type, op).waitFor();
  }

  public Request iReduceScatter(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int[] recvcounts, Datatype type, Op op) {
    return start(
        () ->
            scattering(
                operand(sendbuf, 0, type, op), operand(recvbuf, 0, type, op), recvcounts, op));
  }

  /** In place: this rank's part of the result ends at the buffer's start. */
  public void reduceScatter(@Nullable Object buf, int[] recvcounts, Datatype type, Op op) {
    reduceScatter(buf, buf, recvcounts, type, op);
  }

  public Request iReduceScatter(@Nullable Object buf, int[] recvcounts, Datatype type, Op op) {
    return iReduceScatter(buf, buf, recvcounts, type, op);
  }

  public void reduceScatterBlock(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
    iReduceScatterBlock(sendbuf, recvbuf, count, type, op).waitFor();
  }

  public Request iReduceScatterBlock(
      @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) {
    return start(
        () ->
            scattering(
                operand(sendbuf, 0, type, op),
                operand(recvbuf, 0, type, op),
                IntStream.range(0, size()).map(_ -> count).toArray(),
                op));
  }

  /** In place. */
  public void reduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op) {
    reduceScatterBlock(buf, buf, count, type, op);
  }

  public Request iReduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op) {
    return iReduceScatterBlock(buf, buf, count, type, op);
  }

  /** Combines two of this rank's buffers, and leaves the result in the second. */
  public static void reduceLocal(
      @Nullable Object inBuf, @Nullable Object inOutBuf, int count, Datatype type, Op op) {
    try {
      Reductions.local(operand(inBuf, count, type, op), operand(inOutBuf, count, type, op), op);
    } catch (RuntimeException e) {
      throw Errors.translate(e);
    }
  }

  final Reductions reductions(Region own, Op op) {
    return new Reductions(communicator(), own, op, false);
  }

  /** The regions only say where the buffers start. */
  final Pending<?> scattering(Region send, Region receive, int[] recvcounts, Op op) {
    int[] counts = Blocks.firstOf("counts", recvcounts, size());
    Region result = receive.block(0, counts[rank()]);
    return new Reductions(
            communicator(), send.block(0, Arrays.stream(counts).asLongStream().sum()), op, true)
        .scatter(result, counts);
  }

  /**
   * A message only copies bytes, but arithmetic on those of another type or order gives nonsense.
   */
  private static Region operand(@Nullable Object buffer, int count, Datatype type, Op op) {
    Region region = Region.of(buffer, count, type);
    if (buffer != null && Op.require(op).isBuiltIn()) {
      Memory.requireElements(buffer, region.kind());
    }
    return region;
  }
}
