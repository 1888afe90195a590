package mpi;

import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.ObjectCommunicator;
import io.roundhouse.Reduction;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The collectives that combine one region of each rank. Where Roundhouse's reductions cannot apply
 * the operation, the operands travel as objects and are folded whole.
 */
final class Reductions {
  private final Communicator communicator;
  private final Region own;
  private final Op op;
  private final @Nullable Reduction reduction;
  private final Staging staging = new Staging();

  Reductions(Communicator communicator, Region own, @Nullable Op op) {
    this(communicator, own, op, false);
  }

  private Reductions(Communicator communicator, Region own, @Nullable Op op, boolean scattered) {
    this.communicator = communicator;
    this.own = own;
    this.op = Op.require(op);
    reduction = this.op.reductionFor(own, scattered);
  }

  static void local(Region in, Region inOut, @Nullable Op given) {
    Op op = Op.require(given);
    Reduction reduction = op.reductionFor(in, false);
    Object result = inOut.pack();
    if (reduction == null) {
      op.user().combine(in.pack(), result, result, in.count, in.type);
    } else {
      reduction.combine(in.readable(), inOut.kind().wrap(result));
    }
    inOut.unpack(result, 0, inOut.bytes());
  }

  Pending<?> reduce(Supplier<Region> atRoot, int root) {
    Region result = new Movements(communicator, false).isRoot(root) ? atRoot.get() : null;
    if (reduction == null) {
      return Pending.then(
          objects().gather(Encoding.encode(own), root), all -> foldInto(result, all));
    }
    Buffer receive = result == null ? Buffer.empty() : staging.writing(result);
    return staging.until(
        communicator.reduce(
            result == null ? own.readable() : operand(result, receive), receive, reduction, root));
  }

  Pending<?> allreduce(Region result) {
    if (reduction == null) {
      return Pending.then(
          objects().allreduce(Encoding.encode(own), this::fold),
          bytes -> Encoding.decodeInto(result, bytes));
    }
    Buffer receive = staging.writing(result);
    return staging.until(communicator.allreduce(operand(result, receive), receive, reduction));
  }

  Pending<?> scan(Region result, boolean inclusive) {
    if (reduction == null) {
      int operands = communicator.rank() + (inclusive ? 1 : 0);
      return Pending.then(
          objects().allgather(Encoding.encode(own)),
          all -> foldInto(result, all.subList(0, operands)));
    }
    Buffer receive = staging.writing(result);
    Buffer send = operand(result, receive);
    return staging.until(
        inclusive
            ? communicator.scan(send, receive, reduction)
            : communicator.exclusiveScan(send, receive, reduction));
  }

  /** Each rank gets so many items of the result. The regions only say where the buffers start. */
  static Pending<?> scatter(
      Communicator communicator, Region send, Region receive, int[] recvcounts, Op op) {
    int[] counts = Blocks.firstOf("counts", recvcounts, communicator.size());
    Region result = receive.block(0, counts[communicator.rank()]);
    Region all = send.block(0, Arrays.stream(counts).asLongStream().sum());
    return new Reductions(communicator, all, op, true).scatterInto(result, counts);
  }

  private Pending<?> scatterInto(Region result, int[] counts) {
    long itemBytes = own.type.layout().size();
    if (reduction == null) {
      long before = Arrays.stream(counts, 0, communicator.rank()).asLongStream().sum() * itemBytes;
      return Pending.then(
          objects().allreduce(Encoding.encode(own), this::fold),
          bytes -> result.unpack(Encoding.decode(bytes, own.kind()), before, result.bytes()));
    }
    long[] elements =
        Arrays.stream(counts)
            .mapToLong(count -> own.kind().elementsIn(count * itemBytes))
            .toArray();
    return staging.until(
        communicator.reduceScatter(
            Staging.reading(own, own.overlaps(result)),
            staging.writing(result),
            elements,
            reduction));
  }

  private Buffer operand(Region result, Buffer receive) {
    return own.isSameAs(result) ? receive : Staging.reading(own, own.overlaps(result));
  }

  private void foldInto(@Nullable Region result, List<byte[]> operands) {
    if (result != null) {
      operands.stream().reduce(this::fold).ifPresent(bytes -> Encoding.decodeInto(result, bytes));
    }
  }

  private byte[] fold(byte[] left, byte[] right) {
    Basic kind = own.kind();
    Object result = kind.newArray(own.bytes());
    op.user().combine(operand(left), operand(right), result, own.count, own.type);
    return Encoding.encode(Region.of(result, own.elements(), Datatype.of(kind)));
  }

  private Object operand(byte[] encoded) {
    Object packed = Encoding.decode(encoded, own.kind());
    if (Array.getLength(packed) != own.bytes()) {
      throw new MPIException(
          MPI.ERR_COUNT,
          "Another rank's count or datatype differs from this rank's %d of %s"
              .formatted(own.count, own.type));
    }
    return packed;
  }

  private ObjectCommunicator<byte[]> objects() {
    return communicator.objects(Encoding.BYTES);
  }
}
