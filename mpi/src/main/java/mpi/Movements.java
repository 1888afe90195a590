package mpi;

import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.ObjectCommunicator;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The collectives that move data. What matters only at the root is given as a supplier, because the
 * other ranks may pass anything for it.
 */
record Movements(Communicator communicator, boolean mayWait) {
  private static final long[] NO_COUNTS = {};

  /** For a call that all ranks wait in, and that can therefore take several steps. */
  Movements blocking() {
    return new Movements(communicator, true);
  }

  boolean isRoot(int root) {
    Errors.requireRank(communicator, MPI.ERR_ROOT, "root", root);
    return communicator.rank() == root;
  }

  Pending<?> broadcast(Region data, int root) {
    boolean isRoot = isRoot(root);
    if (data.holdsObjects()) {
      return Pending.then(
          objects().broadcast(isRoot ? Encoding.encode(data) : null, root),
          bytes -> {
            if (!isRoot) {
              Encoding.decodeInto(data, bytes);
            }
          });
    }
    Staging staging = new Staging();
    return staging.until(
        communicator.broadcast(isRoot ? data.readable() : staging.writing(data), root));
  }

  /**
   * For a blocking broadcast. Programs send text and packed data into longer buffers, which other
   * MPIs let pass, so for those types the root's count goes first.
   */
  Pending<?> broadcastUpTo(Region data, int root) {
    if (data.kind() != Basic.BYTE && data.kind() != Basic.CHAR && data.kind() != Basic.PACKED) {
      return broadcast(data, root);
    }
    var _ = isRoot(root);
    long[] length = {data.bytes()};
    var _ = Waiting.join(communicator.broadcast(asLengths(length), root));
    return broadcast(data.cutTo(length[0]), root);
  }

  Pending<?> gather(Region own, Supplier<Blocks> atRoot, boolean varying, int root) {
    Blocks all = isRoot(root) ? fitting(atRoot.get(), own) : null;
    if (own.holdsObjects()) {
      return Pending.then(
          objects().gather(Encoding.encode(own), root),
          values -> {
            if (all != null) {
              decodeInto(all, values);
            }
          });
    }
    Staging staging = new Staging();
    Buffer send = Staging.reading(own, all != null && all.overlaps(own));
    Buffer receive = all == null ? Buffer.empty() : staging.writing(all);
    return staging.until(
        varying
            ? communicator.gatherv(send, receive, all == null ? NO_COUNTS : all.elements(), root)
            : communicator.gather(send, receive, root));
  }

  Pending<?> scatter(Supplier<Blocks> atRoot, Region room, boolean varying, int root) {
    Blocks all = isRoot(root) ? atRoot.get() : null;
    if (all != null) {
      fitting(all, mayWait ? room.cutTo(all.get(root).bytes()) : room);
    }
    Region own = mayWait && !room.holdsObjects() ? room.cutTo(scatterLengths(all, root)) : room;
    if (own.holdsObjects()) {
      return Pending.then(
          objects().scatter(all == null ? List.of() : encode(all), root),
          bytes -> Encoding.decodeInto(own, bytes));
    }
    Staging staging = new Staging();
    Buffer send = all == null ? Buffer.empty() : Staging.reading(all, own::overlaps);
    Buffer receive = staging.writing(own);
    return staging.until(
        varying
            ? communicator.scatterv(send, all == null ? NO_COUNTS : all.elements(), receive, root)
            : communicator.scatter(send, receive, root));
  }

  /** Programs scatter into longer buffers, which other MPIs let pass, so the lengths go first. */
  private long scatterLengths(@Nullable Blocks all, int root) {
    long[] own = new long[1];
    long[] lengths = all == null ? NO_COUNTS : all.stream().mapToLong(Region::bytes).toArray();
    var _ = Waiting.join(communicator.scatter(asLengths(lengths), asLengths(own), root));
    return own[0];
  }

  private static Buffer asLengths(long[] lengths) {
    return Buffer.of(MemorySegment.ofArray(lengths), Errors.LENGTH_TYPE);
  }

  /** For the root, whose own block stays where it is. */
  Pending<?> scatterInPlace(Blocks all, boolean varying, int root) {
    Region own = all.get(communicator.rank());
    Region spare =
        Region.of(own.kind().newArray(own.bytes()), own.elements(), Datatype.of(own.kind()));
    return scatter(() -> all, spare, varying, root);
  }

  Pending<?> allgather(Region own, Blocks all, boolean varying) {
    fitting(all, own);
    if (own.holdsObjects()) {
      return Pending.then(
          objects().allgather(Encoding.encode(own)), values -> decodeInto(all, values));
    }
    Staging staging = new Staging();
    Buffer send = Staging.reading(own, all.overlaps(own));
    Buffer receive = staging.writing(all);
    return staging.until(
        varying
            ? communicator.allgatherv(send, receive, all.elements())
            : communicator.allgather(send, receive));
  }

  Pending<?> alltoall(Blocks out, Blocks in, boolean varying) {
    fitting(in, out.get(communicator.rank()));
    if (out.get(0).holdsObjects()) {
      return Pending.then(objects().alltoall(encode(out)), values -> decodeInto(in, values));
    }
    Staging staging = new Staging();
    Buffer send = Staging.reading(out, in::overlaps);
    Buffer receive = staging.writing(in);
    return staging.until(
        varying
            ? communicator.alltoallv(send, out.elements(), receive, in.elements())
            : communicator.alltoall(send, receive));
  }

  Pending<?> alltoallw(Blocks out, Blocks in) {
    Staging staging = new Staging();
    return staging.until(
        communicator.alltoallw(
            out.stream().map(block -> Staging.reading(block, in.overlaps(block))).toList(),
            in.stream().map(staging::writing).toList()));
  }

  Pending<?> neighbourAllgather(Region own, Blocks in, boolean varying) {
    Staging staging = new Staging();
    Buffer send = Staging.reading(own, in.overlaps(own));
    Buffer receive = staging.writing(in);
    return staging.until(
        varying
            ? communicator.neighbourAllgatherv(send, receive, in.elements())
            : communicator.neighbourAllgather(send, receive));
  }

  Pending<?> neighbourAlltoall(Blocks out, Blocks in, boolean varying) {
    Staging staging = new Staging();
    Buffer send = Staging.reading(out, in::overlaps);
    Buffer receive = staging.writing(in);
    return staging.until(
        varying
            ? communicator.neighbourAlltoallv(send, out.elements(), receive, in.elements())
            : communicator.neighbourAlltoall(send, receive));
  }

  /** A rank is among its own partners, so it can compare its two sides without a message. */
  private Blocks fitting(Blocks all, Region own) {
    Region block = all.get(communicator.rank());
    boolean typesFit =
        own.kind().wire == block.kind().wire && own.holdsObjects() == block.holdsObjects();
    if (own.bytes() != block.bytes()
        || (!typesFit && (own.bytes() > 0 || own.holdsObjects() || block.holdsObjects()))) {
      throw new MPIException(
          typesFit ? MPI.ERR_COUNT : MPI.ERR_TYPE,
          "A rank must send itself what it receives from itself, but one count is %d of %s and the other %d of %s"
              .formatted(own.count, own.type, block.count, block.type));
    }
    return all;
  }

  private ObjectCommunicator<byte[]> objects() {
    return communicator.objects(Encoding.BYTES);
  }

  private static List<byte[]> encode(Blocks blocks) {
    return blocks.stream().map(Encoding::encode).toList();
  }

  private static void decodeInto(Blocks blocks, List<byte[]> values) {
    for (int rank = 0; rank < values.size(); rank++) {
      Encoding.decodeInto(blocks.get(rank), values.get(rank));
    }
  }
}
