package mpi;

import io.roundhouse.Communicator;
import java.nio.Buffer;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A communicator. Methods whose names begin with a small letter are Open MPI's dialect, and the
 * others are MPJ's. A program may mix the two.
 */
public class Comm implements Freeable, Cloneable {
  // The calls only describe their buffers. Sends, Receives, Movements and Reductions do the work.

  public static final int TYPE_SHARED = 0;

  private record Bound(Communicator communicator, Sends sends, Receives receives) {}

  final Attributes attributes = new Attributes();

  volatile Errhandler handler = Errhandler.INITIAL;

  private volatile @Nullable Bound bound;
  private volatile io.roundhouse.@Nullable Request<Communicator> coming;
  private volatile String name = "";
  private volatile Info info = new Info();
  private @Nullable Request duplication;

  Comm() {}

  /**
   * Returns the Roundhouse communicator behind this one. The two have the same ranks, tags and
   * order of collectives, so a program can move over one call at a time.
   */
  public Communicator communicator() {
    return bound().communicator;
  }

  /** Whether it has been freed, or was made for a rank that is no member. */
  public boolean isNull() {
    return bound == null && coming == null;
  }

  public int getSize() {
    return call(this::size);
  }

  public int getRank() {
    return call(this::rank);
  }

  public Group getGroup() {
    return call(() -> Group.of(communicator()));
  }

  public static int compare(Comm comm1, Comm comm2) {
    int groups = Group.compare(comm1.getGroup(), comm2.getGroup());
    return comm1.communicator().equals(comm2.communicator())
        ? MPI.IDENT
        : groups == MPI.IDENT ? MPI.CONGRUENT : groups;
  }

  @Override
  public Comm clone() {
    return dup();
  }

  public Comm dup() {
    Comm copy = iDup();
    Objects.requireNonNull(copy.getRequest()).waitFor();
    copy.duplication = null;
    return copy;
  }

  /** The copy's {@link #getRequest} ends when the copy is ready. A call on it waits for that. */
  public Comm iDup() {
    Comm copy = blank();
    copy.duplication =
        start(
            () -> {
              io.roundhouse.Request<Communicator> made = communicator().duplicate();
              copy.bindLater(made);
              return Pending.of(made);
            });
    attributes.copyTo(copy.attributes);
    copy.handler = handler;
    return copy;
  }

  public Comm dupWithInfo(@Nullable Info info) {
    Comm copy = dup();
    copy.setInfo(info);
    return copy;
  }

  /** Returns null unless {@link #iDup} has made this communicator. */
  public @Nullable Request getRequest() {
    return duplication;
  }

  @Override
  public void free() {
    run(
        () -> {
          if (isPredefined()) {
            throw new MPIException(MPI.ERR_COMM, name + " is predefined, and cannot be freed");
          }
          communicator().close();
          unbind();
        });
  }

  public void disconnect() {
    barrier();
    free();
  }

  /** Returns false, since there are no intercommunicators. */
  public boolean isInter() {
    return false;
  }

  public int getTopology() {
    return MPI.UNDEFINED;
  }

  /** Ends the whole job with this exit code. */
  public void abort(int errorcode) {
    Environment.abort(errorcode);
  }

  public void setInfo(@Nullable Info info) {
    this.info = Info.copyOf(info);
  }

  public Info getInfo() {
    return info.dup();
  }

  public void setName(String name) {
    this.name = Objects.requireNonNull(name, "name");
  }

  public String getName() {
    return name;
  }

  public static int createKeyval() {
    return Attributes.createKey();
  }

  public static void freeKeyval(int keyval) {
    Attributes.freeKey(keyval);
  }

  /** Duplicates of this communicator get the same object. */
  public void setAttr(int keyval, @Nullable Object value) {
    run(() -> attributes.set(keyval, value));
  }

  /** Returns null if the key has no value here. */
  public @Nullable Object getAttr(int keyval) {
    return this.<@Nullable Object>call(() -> attributes.get(keyval));
  }

  public void deleteAttr(int keyval) {
    run(() -> attributes.delete(keyval));
  }

  /**
   * Until a program sets a handler, errors are thrown. Communicators made from this one inherit it.
   */
  public void setErrhandler(Errhandler errhandler) {
    handler = Objects.requireNonNull(errhandler, "errhandler");
  }

  public Errhandler getErrhandler() {
    return handler;
  }

  /** Ends the job, unless the handler is {@code MPI.ERRORS_RETURN}. */
  public void callErrhandler(int errorCode) {
    if (!getErrhandler().equals(Errhandler.RETURN)) {
      abortFor(
          new MPIException(
              errorCode, "The program has called the error handler with the code " + errorCode));
    }
  }

  // Open MPI's messages. The two calls of a ping-pong do without a request.

  /** Up to 128 KiB are sent without waiting for the receive. */
  public void send(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
    try {
      sends().start(Region.of(buf, count, type), dest, tag, Sends.Mode.STANDARD).await();
    } catch (RuntimeException e) {
      throw failure(e);
    }
  }

  public Request iSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
    return start(() -> sends().start(Region.of(buf, count, type), dest, tag, Sends.Mode.DIRECT));
  }

  public Prequest sendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
    return persistentSend(() -> Region.of(buf, count, type), dest, tag, Sends.Mode.DIRECT);
  }

  /** Never waits for the receive, and needs no attached buffer. */
  public void bSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
    ibSend(buf, count, type, dest, tag).waitFor();
  }

  public Request ibSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
    return start(() -> sends().start(Region.of(buf, count, type), dest, tag, Sends.Mode.BUFFERED));
  }

  public Prequest bSendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
    return persistentSend(() -> Region.of(buf, count, type), dest, tag, Sends.Mode.BUFFERED);
  }

  /** Waits until a receive has matched the message. */
  public void sSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
    isSend(buf, count, type, dest, tag).waitFor();
  }

  public Request isSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
    return start(
        () -> sends().start(Region.of(buf, count, type), dest, tag, Sends.Mode.SYNCHRONOUS));
  }

  public Prequest sSendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
    return persistentSend(() -> Region.of(buf, count, type), dest, tag, Sends.Mode.SYNCHRONOUS);
  }

  /** The same as {@link #send}. */
  public void rSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
    send(buf, count, type, dest, tag);
  }

  public Request irSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
    return start(() -> sends().start(Region.of(buf, count, type), dest, tag, Sends.Mode.DIRECT));
  }

  public Prequest rSendInit(@Nullable Object buf, int count, Datatype type, int dest, int tag) {
    return persistentSend(() -> Region.of(buf, count, type), dest, tag, Sends.Mode.DIRECT);
  }

  public Status recv(@Nullable Object buf, int count, Datatype type, int source, int tag) {
    try {
      return receives().start(Region.of(buf, count, type), source, tag).await();
    } catch (RuntimeException e) {
      throw failure(e);
    }
  }

  public Request iRecv(@Nullable Object buf, int count, Datatype type, int source, int tag) {
    return start(() -> receives().start(Region.of(buf, count, type), source, tag));
  }

  public Prequest recvInit(@Nullable Object buf, int count, Datatype type, int source, int tag) {
    return persistentReceive(() -> Region.of(buf, count, type), source, tag, false);
  }

  public Status sendRecv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      int dest,
      int sendtag,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int source,
      int recvtag) {
    return call(
        () ->
            exchange(
                Region.of(sendbuf, sendcount, sendtype),
                dest,
                sendtag,
                Region.of(recvbuf, recvcount, recvtype),
                source,
                recvtag));
  }

  public Status sendRecvReplace(
      @Nullable Object buf,
      int count,
      Datatype type,
      int dest,
      int sendtag,
      int source,
      int recvtag) {
    return sendRecv(buf, count, type, dest, sendtag, buf, count, type, source, recvtag);
  }

  public Status probe(int source, int tag) {
    return call(() -> Objects.requireNonNull(receives().probe(source, tag, true)));
  }

  /** Returns null if no message waits. */
  public @Nullable Status iProbe(int source, int tag) {
    return this.<@Nullable Status>call(() -> receives().probe(source, tag, false));
  }

  /** Returns the position after the packed items. */
  public int pack(@Nullable Object inbuf, int incount, Datatype type, byte[] outbuf, int position) {
    return call(() -> Packing.pack(Region.of(inbuf, incount, type), outbuf, position));
  }

  /** Returns the position after the unpacked items. */
  public int unpack(
      byte[] inbuf, int position, @Nullable Object outbuf, int outcount, Datatype type) {
    return call(() -> Packing.unpack(inbuf, position, Region.of(outbuf, outcount, type)));
  }

  public int packSize(int incount, Datatype type) {
    return call(() -> Packing.size(incount, type));
  }

  // Open MPI's collectives.

  public void barrier() {
    iBarrier().waitFor();
  }

  public Request iBarrier() {
    return start(() -> Pending.of(communicator().barrier()));
  }

  /** For bytes, chars and packed data, the root's count may be less than the others'. */
  public void bcast(@Nullable Object buf, int count, Datatype type, int root) {
    start(() -> movements().broadcastUpTo(Region.of(buf, count, type), root)).waitFor();
  }

  public Request iBcast(@Nullable Object buf, int count, Datatype type, int root) {
    return start(() -> movements().broadcast(Region.of(buf, count, type), root));
  }

  /** Collects each rank's items as a block of the root's buffer. */
  public void gather(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      @Nullable Datatype recvtype,
      int root) {
    iGather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root).waitFor();
  }

  public Request iGather(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      @Nullable Datatype recvtype,
      int root) {
    return start(
        () ->
            movements()
                .gather(
                    Region.of(sendbuf, sendcount, sendtype),
                    () -> Blocks.equal(Region.of(recvbuf, recvcount, recvtype), size()),
                    false,
                    root));
  }

  /**
   * Gathers in place: the root's own block is already there, and the others send from their
   * buffer's start.
   */
  public void gather(@Nullable Object buf, int count, Datatype type, int root) {
    iGather(buf, count, type, root).waitFor();
  }

  public Request iGather(@Nullable Object buf, int count, Datatype type, int root) {
    return start(
        () -> {
          Region first = Region.of(buf, count, type);
          Region own = movements().isRoot(root) ? first.block((long) root * count, count) : first;
          return movements().gather(own, () -> Blocks.equal(first, size()), false, root);
        });
  }

  public void gatherv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int @Nullable [] recvcounts,
      int @Nullable [] rdispls,
      @Nullable Datatype recvtype,
      int root) {
    iGatherv(sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype, root).waitFor();
  }

  public Request iGatherv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int @Nullable [] recvcounts,
      int @Nullable [] rdispls,
      @Nullable Datatype recvtype,
      int root) {
    return start(
        () ->
            movements()
                .gather(
                    Region.of(sendbuf, sendcount, sendtype),
                    () -> Blocks.of(Region.of(recvbuf, 0, recvtype), recvcounts, rdispls, size()),
                    true,
                    root));
  }

  /** The root's call, in place. */
  public void gatherv(
      @Nullable Object recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype, int root) {
    iGatherv(recvbuf, recvcounts, rdispls, recvtype, root).waitFor();
  }

  public Request iGatherv(
      @Nullable Object recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype, int root) {
    return start(
        () -> {
          Blocks all = Blocks.of(Region.of(recvbuf, 0, recvtype), recvcounts, rdispls, size());
          return movements().gather(all.get(rank()), () -> all, true, root);
        });
  }

  /** The call of a rank that is not the root. */
  public void gatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root) {
    iGatherv(sendbuf, sendcount, sendtype, root).waitFor();
  }

  public Request iGatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root) {
    return start(
        () ->
            movements()
                .gather(Region.of(sendbuf, sendcount, sendtype), Comm::notForRoot, true, root));
  }

  /** Gives each rank a block of the root's buffer. */
  public void scatter(
      @Nullable Object sendbuf,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root) {
    start(
            () ->
                scattering(
                    movements().blocking(),
                    sendbuf,
                    sendcount,
                    sendtype,
                    recvbuf,
                    recvcount,
                    recvtype,
                    root))
        .waitFor();
  }

  public Request iScatter(
      @Nullable Object sendbuf,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root) {
    return start(
        () ->
            scattering(
                movements(), sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root));
  }

  /**
   * Scatters in place: the root's own block stays, and the others receive at their buffer's start.
   */
  public void scatter(@Nullable Object buf, int count, Datatype type, int root) {
    start(() -> scattering(movements().blocking(), buf, count, type, root)).waitFor();
  }

  public Request iScatter(@Nullable Object buf, int count, Datatype type, int root) {
    return start(() -> scattering(movements(), buf, count, type, root));
  }

  public void scatterv(
      @Nullable Object sendbuf,
      int @Nullable [] sendcounts,
      int @Nullable [] sdispls,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root) {
    start(
            () ->
                scatteringv(
                    movements().blocking(),
                    sendbuf,
                    sendcounts,
                    sdispls,
                    sendtype,
                    recvbuf,
                    recvcount,
                    recvtype,
                    root))
        .waitFor();
  }

  public Request iScatterv(
      @Nullable Object sendbuf,
      int @Nullable [] sendcounts,
      int @Nullable [] sdispls,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root) {
    return start(
        () ->
            scatteringv(
                movements(),
                sendbuf,
                sendcounts,
                sdispls,
                sendtype,
                recvbuf,
                recvcount,
                recvtype,
                root));
  }

  /** The root's call, in place. */
  public void scatterv(
      @Nullable Object sendbuf, int[] sendcounts, int[] sdispls, Datatype sendtype, int root) {
    start(() -> scatteringv(movements().blocking(), sendbuf, sendcounts, sdispls, sendtype, root))
        .waitFor();
  }

  public Request iScatterv(
      @Nullable Object sendbuf, int[] sendcounts, int[] sdispls, Datatype sendtype, int root) {
    return start(() -> scatteringv(movements(), sendbuf, sendcounts, sdispls, sendtype, root));
  }

  /** The call of a rank that is not the root. */
  public void scatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root) {
    start(() -> scatteringv(movements().blocking(), recvbuf, recvcount, recvtype, root)).waitFor();
  }

  public Request iScatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root) {
    return start(() -> scatteringv(movements(), recvbuf, recvcount, recvtype, root));
  }

  public void allGather(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype) {
    iAllGather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype).waitFor();
  }

  public Request iAllGather(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype) {
    return start(
        () ->
            movements()
                .allgather(
                    Region.of(sendbuf, sendcount, sendtype),
                    Blocks.equal(Region.of(recvbuf, recvcount, recvtype), size()),
                    false));
  }

  /** In place: this rank's block is already there. */
  public void allGather(@Nullable Object buf, int count, Datatype type) {
    iAllGather(buf, count, type).waitFor();
  }

  public Request iAllGather(@Nullable Object buf, int count, Datatype type) {
    return start(
        () -> {
          Blocks all = Blocks.equal(Region.of(buf, count, type), size());
          return movements().allgather(all.get(rank()), all, false);
        });
  }

  public void allGatherv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype) {
    iAllGatherv(sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype).waitFor();
  }

  public Request iAllGatherv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype) {
    return start(
        () ->
            movements()
                .allgather(
                    Region.of(sendbuf, sendcount, sendtype),
                    Blocks.of(Region.of(recvbuf, 0, recvtype), recvcounts, rdispls, size()),
                    true));
  }

  /** In place: this rank's block is already there. */
  public void allGatherv(
      @Nullable Object recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype) {
    iAllGatherv(recvbuf, recvcounts, rdispls, recvtype).waitFor();
  }

  public Request iAllGatherv(
      @Nullable Object recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype) {
    return start(
        () -> {
          Blocks all = Blocks.of(Region.of(recvbuf, 0, recvtype), recvcounts, rdispls, size());
          return movements().allgather(all.get(rank()), all, true);
        });
  }

  public void allToAll(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype) {
    iAllToAll(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype).waitFor();
  }

  public Request iAllToAll(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype) {
    return start(
        () ->
            movements()
                .alltoall(
                    Blocks.equal(Region.of(sendbuf, sendcount, sendtype), size()),
                    Blocks.equal(Region.of(recvbuf, recvcount, recvtype), size()),
                    false));
  }

  public void allToAllv(
      @Nullable Object sendbuf,
      int[] sendcounts,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype) {
    iAllToAllv(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype)
        .waitFor();
  }

  public Request iAllToAllv(
      @Nullable Object sendbuf,
      int[] sendcounts,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype) {
    return start(
        () ->
            movements()
                .alltoall(
                    Blocks.of(Region.of(sendbuf, 0, sendtype), sendcounts, sdispls, size()),
                    Blocks.of(Region.of(recvbuf, 0, recvtype), recvcounts, rdispls, size()),
                    true));
  }

  /** Its displacements are in bytes. */
  public void allToAllw(
      @Nullable Object sendbuf,
      int[] sendcounts,
      int[] sdispls,
      Datatype[] sendtypes,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype[] recvtypes) {
    iAllToAllw(sendbuf, sendcounts, sdispls, sendtypes, recvbuf, recvcounts, rdispls, recvtypes)
        .waitFor();
  }

  public Request iAllToAllw(
      @Nullable Object sendbuf,
      int[] sendcounts,
      int[] sdispls,
      Datatype[] sendtypes,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype[] recvtypes) {
    return start(
        () ->
            movements()
                .alltoallw(
                    Blocks.ofTypes(sendbuf, sendcounts, sdispls, sendtypes, size()),
                    Blocks.ofTypes(recvbuf, recvcounts, rdispls, recvtypes, size())));
  }

  public void neighborAllGather(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype) {
    iNeighborAllGather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype).waitFor();
  }

  public Request iNeighborAllGather(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype) {
    return start(
        () ->
            movements()
                .neighbourAllgather(
                    Region.of(sendbuf, sendcount, sendtype),
                    Blocks.equal(Region.of(recvbuf, recvcount, recvtype), inDegree()),
                    false));
  }

  public void neighborAllGatherv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype) {
    iNeighborAllGatherv(sendbuf, sendcount, sendtype, recvbuf, recvcounts, rdispls, recvtype)
        .waitFor();
  }

  public Request iNeighborAllGatherv(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype) {
    return start(
        () ->
            movements()
                .neighbourAllgather(
                    Region.of(sendbuf, sendcount, sendtype),
                    Blocks.of(Region.of(recvbuf, 0, recvtype), recvcounts, rdispls, inDegree()),
                    true));
  }

  public void neighborAllToAll(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype) {
    iNeighborAllToAll(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype).waitFor();
  }

  public Request iNeighborAllToAll(
      @Nullable Object sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype) {
    return start(
        () ->
            movements()
                .neighbourAlltoall(
                    Blocks.equal(Region.of(sendbuf, sendcount, sendtype), outDegree()),
                    Blocks.equal(Region.of(recvbuf, recvcount, recvtype), inDegree()),
                    false));
  }

  public void neighborAllToAllv(
      @Nullable Object sendbuf,
      int[] sendcounts,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype) {
    iNeighborAllToAllv(
            sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcounts, rdispls, recvtype)
        .waitFor();
  }

  public Request iNeighborAllToAllv(
      @Nullable Object sendbuf,
      int[] sendcounts,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype) {
    return start(
        () ->
            movements()
                .neighbourAlltoall(
                    Blocks.of(Region.of(sendbuf, 0, sendtype), sendcounts, sdispls, outDegree()),
                    Blocks.of(Region.of(recvbuf, 0, recvtype), recvcounts, rdispls, inDegree()),
                    true));
  }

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
            reductions(Region.operand(sendbuf, count, type, op), op)
                .reduce(() -> Region.operand(recvbuf, count, type, op), root));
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
            reductions(Region.operand(sendbuf, count, type, op), op)
                .allreduce(Region.operand(recvbuf, count, type, op)));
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
            reductions(Region.operand(sendbuf, count, type, op), op)
                .scan(Region.operand(recvbuf, count, type, op), true));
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
            reductions(Region.operand(sendbuf, count, type, op), op)
                .scan(Region.operand(recvbuf, count, type, op), false));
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
            Reductions.scatter(
                communicator(),
                Region.operand(sendbuf, 0, type, op),
                Region.operand(recvbuf, 0, type, op),
                recvcounts,
                op));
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
            Reductions.scatter(
                communicator(),
                Region.operand(sendbuf, 0, type, op),
                Region.operand(recvbuf, 0, type, op),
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
      Reductions.local(
          Region.operand(inBuf, count, type, op), Region.operand(inOutBuf, count, type, op), op);
    } catch (RuntimeException e) {
      throw Errors.translate(e);
    }
  }

  // Open MPI's non-blocking calls take only NIO buffers, and compiled programs look for those
  // forms.

  public Request iBcast(@Nullable Buffer buf, int count, Datatype type, int root) {
    return iBcast((Object) buf, count, type, root);
  }

  public Request iGather(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      @Nullable Datatype recvtype,
      int root) {
    return iGather(
        (Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, recvtype, root);
  }

  public Request iGather(@Nullable Buffer buf, int count, Datatype type, int root) {
    return iGather((Object) buf, count, type, root);
  }

  public Request iGatherv(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int @Nullable [] recvcounts,
      int @Nullable [] rdispls,
      @Nullable Datatype recvtype,
      int root) {
    return iGatherv(
        (Object) sendbuf,
        sendcount,
        sendtype,
        (Object) recvbuf,
        recvcounts,
        rdispls,
        recvtype,
        root);
  }

  public Request iGatherv(
      @Nullable Buffer recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype, int root) {
    return iGatherv((Object) recvbuf, recvcounts, rdispls, recvtype, root);
  }

  public Request iGatherv(@Nullable Buffer sendbuf, int sendcount, Datatype sendtype, int root) {
    return iGatherv((Object) sendbuf, sendcount, sendtype, root);
  }

  public Request iScatter(
      @Nullable Buffer sendbuf,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype,
      int root) {
    return iScatter(
        (Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, recvtype, root);
  }

  public Request iScatter(@Nullable Buffer buf, int count, Datatype type, int root) {
    return iScatter((Object) buf, count, type, root);
  }

  public Request iScatterv(
      @Nullable Buffer sendbuf,
      int @Nullable [] sendcounts,
      int @Nullable [] sdispls,
      @Nullable Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype,
      int root) {
    return iScatterv(
        (Object) sendbuf,
        sendcounts,
        sdispls,
        sendtype,
        (Object) recvbuf,
        recvcount,
        recvtype,
        root);
  }

  public Request iScatterv(
      @Nullable Buffer sendbuf, int[] sendcounts, int[] sdispls, Datatype sendtype, int root) {
    return iScatterv((Object) sendbuf, sendcounts, sdispls, sendtype, root);
  }

  public Request iScatterv(@Nullable Buffer recvbuf, int recvcount, Datatype recvtype, int root) {
    return iScatterv((Object) recvbuf, recvcount, recvtype, root);
  }

  public Request iAllGather(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype) {
    return iAllGather((Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, recvtype);
  }

  public Request iAllGather(@Nullable Buffer buf, int count, Datatype type) {
    return iAllGather((Object) buf, count, type);
  }

  public Request iAllGatherv(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype) {
    return iAllGatherv(
        (Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcounts, rdispls, recvtype);
  }

  public Request iAllGatherv(
      @Nullable Buffer recvbuf, int[] recvcounts, int[] rdispls, Datatype recvtype) {
    return iAllGatherv((Object) recvbuf, recvcounts, rdispls, recvtype);
  }

  public Request iAllToAll(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype) {
    return iAllToAll((Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, recvtype);
  }

  public Request iAllToAllv(
      @Nullable Buffer sendbuf,
      int[] sendcounts,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype) {
    return iAllToAllv(
        (Object) sendbuf,
        sendcounts,
        sdispls,
        sendtype,
        (Object) recvbuf,
        recvcounts,
        rdispls,
        recvtype);
  }

  public Request iAllToAllw(
      @Nullable Buffer sendbuf,
      int[] sendcounts,
      int[] sdispls,
      Datatype[] sendtypes,
      @Nullable Buffer recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype[] recvtypes) {
    return iAllToAllw(
        (Object) sendbuf,
        sendcounts,
        sdispls,
        sendtypes,
        (Object) recvbuf,
        recvcounts,
        rdispls,
        recvtypes);
  }

  public Request iNeighborAllGather(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype) {
    return iNeighborAllGather(
        (Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, recvtype);
  }

  public Request iNeighborAllGatherv(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype) {
    return iNeighborAllGatherv(
        (Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcounts, rdispls, recvtype);
  }

  public Request iNeighborAllToAll(
      @Nullable Buffer sendbuf,
      int sendcount,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int recvcount,
      Datatype recvtype) {
    return iNeighborAllToAll(
        (Object) sendbuf, sendcount, sendtype, (Object) recvbuf, recvcount, recvtype);
  }

  public Request iNeighborAllToAllv(
      @Nullable Buffer sendbuf,
      int[] sendcounts,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Buffer recvbuf,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype) {
    return iNeighborAllToAllv(
        (Object) sendbuf,
        sendcounts,
        sdispls,
        sendtype,
        (Object) recvbuf,
        recvcounts,
        rdispls,
        recvtype);
  }

  public Request iReduceScatter(@Nullable Buffer buf, int[] recvcounts, Datatype type, Op op) {
    return iReduceScatter((Object) buf, recvcounts, type, op);
  }

  public Request iReduce(@Nullable Buffer buf, int count, Datatype type, Op op, int root) {
    return iReduce((Object) buf, count, type, op, root);
  }

  public Request iReduce(
      @Nullable Buffer sendbuf,
      @Nullable Buffer recvbuf,
      int count,
      Datatype type,
      Op op,
      int root) {
    return iReduce((Object) sendbuf, (Object) recvbuf, count, type, op, root);
  }

  public Request iAllReduce(@Nullable Buffer buf, int count, Datatype type, Op op) {
    return iAllReduce((Object) buf, count, type, op);
  }

  public Request iAllReduce(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op) {
    return iAllReduce((Object) sendbuf, (Object) recvbuf, count, type, op);
  }

  public Request iScan(@Nullable Buffer buf, int count, Datatype type, Op op) {
    return iScan((Object) buf, count, type, op);
  }

  public Request iScan(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op) {
    return iScan((Object) sendbuf, (Object) recvbuf, count, type, op);
  }

  public Request iExScan(@Nullable Buffer buf, int count, Datatype type, Op op) {
    return iExScan((Object) buf, count, type, op);
  }

  public Request iExScan(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op) {
    return iExScan((Object) sendbuf, (Object) recvbuf, count, type, op);
  }

  public Request iReduceScatter(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int[] recvcounts, Datatype type, Op op) {
    return iReduceScatter((Object) sendbuf, (Object) recvbuf, recvcounts, type, op);
  }

  public Request iReduceScatterBlock(@Nullable Buffer buf, int count, Datatype type, Op op) {
    return iReduceScatterBlock((Object) buf, count, type, op);
  }

  public Request iReduceScatterBlock(
      @Nullable Buffer sendbuf, @Nullable Buffer recvbuf, int count, Datatype type, Op op) {
    return iReduceScatterBlock((Object) sendbuf, (Object) recvbuf, count, type, op);
  }

  public Request iSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) {
    return iSend((Object) buf, count, type, dest, tag);
  }

  public Prequest sendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) {
    return sendInit((Object) buf, count, type, dest, tag);
  }

  public Request ibSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) {
    return ibSend((Object) buf, count, type, dest, tag);
  }

  public Prequest bSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) {
    return bSendInit((Object) buf, count, type, dest, tag);
  }

  public Request isSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) {
    return isSend((Object) buf, count, type, dest, tag);
  }

  public Prequest sSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) {
    return sSendInit((Object) buf, count, type, dest, tag);
  }

  public Request irSend(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) {
    return irSend((Object) buf, count, type, dest, tag);
  }

  public Prequest rSendInit(@Nullable Buffer buf, int count, Datatype type, int dest, int tag) {
    return rSendInit((Object) buf, count, type, dest, tag);
  }

  public Request iRecv(@Nullable Buffer buf, int count, Datatype type, int source, int tag) {
    return iRecv((Object) buf, count, type, source, tag);
  }

  public Prequest recvInit(@Nullable Buffer buf, int count, Datatype type, int source, int tag) {
    return recvInit((Object) buf, count, type, source, tag);
  }

  // MPJ's dialect. Its collectives are in Intracomm.

  public int Size() {
    return getSize();
  }

  public int Rank() {
    return getRank();
  }

  @SuppressWarnings("MethodNameSameAsType")
  public Group Group() {
    return getGroup();
  }

  public static int Compare(Comm comm1, Comm comm2) {
    return compare(comm1, comm2);
  }

  public void Free() {
    free();
  }

  public boolean Is_null() {
    return isNull();
  }

  public boolean Test_inter() {
    return isInter();
  }

  public int Topo_test() {
    return getTopology();
  }

  public @Nullable Object Attr_get(int keyval) {
    return getAttr(keyval);
  }

  public void Attr_delete(int keyval) {
    deleteAttr(keyval);
  }

  public void Abort(int errorcode) {
    abort(errorcode);
  }

  /** Up to 128 KiB are sent without waiting for the receive. */
  public void Send(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
    try {
      sends()
          .start(
              Region.sending(buf, offset, count, type),
              ShiftParms.partner(dest),
              tag,
              Sends.Mode.STANDARD)
          .await();
    } catch (RuntimeException e) {
      throw failure(e);
    }
  }

  public Request Isend(
      @Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
    return start(
        () ->
            sends()
                .start(
                    Region.sending(buf, offset, count, type),
                    ShiftParms.partner(dest),
                    tag,
                    Sends.Mode.COPIED));
  }

  public Prequest Send_init(
      @Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
    return persistentSend(
        () -> Region.sending(buf, offset, count, type),
        ShiftParms.partner(dest),
        tag,
        Sends.Mode.COPIED);
  }

  /** Never waits for the receive, and needs no attached buffer. */
  public void Bsend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
    Ibsend(buf, offset, count, type, dest, tag).waitFor();
  }

  public Request Ibsend(
      @Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
    return start(
        () ->
            sends()
                .start(
                    Region.sending(buf, offset, count, type),
                    ShiftParms.partner(dest),
                    tag,
                    Sends.Mode.BUFFERED));
  }

  public Prequest Bsend_init(
      @Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
    return persistentSend(
        () -> Region.sending(buf, offset, count, type),
        ShiftParms.partner(dest),
        tag,
        Sends.Mode.BUFFERED);
  }

  /** Waits until a receive has matched the message. */
  public void Ssend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
    start(
            () ->
                sends()
                    .start(
                        Region.sending(buf, offset, count, type),
                        ShiftParms.partner(dest),
                        tag,
                        Sends.Mode.SYNCHRONOUS))
        .waitFor();
  }

  public Request Issend(
      @Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
    return start(
        () ->
            sends()
                .start(
                    Region.sending(buf, offset, count, type),
                    ShiftParms.partner(dest),
                    tag,
                    Sends.Mode.COPIED_SYNCHRONOUS));
  }

  public Prequest Ssend_init(
      @Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
    return persistentSend(
        () -> Region.sending(buf, offset, count, type),
        ShiftParms.partner(dest),
        tag,
        Sends.Mode.COPIED_SYNCHRONOUS);
  }

  /** The same as {@link #Send}. */
  public void Rsend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
    Send(buf, offset, count, type, dest, tag);
  }

  public Request Irsend(
      @Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
    return start(
        () ->
            sends()
                .start(
                    Region.sending(buf, offset, count, type),
                    ShiftParms.partner(dest),
                    tag,
                    Sends.Mode.COPIED));
  }

  public Prequest Rsend_init(
      @Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
    return persistentSend(
        () -> Region.sending(buf, offset, count, type),
        ShiftParms.partner(dest),
        tag,
        Sends.Mode.COPIED);
  }

  public Status Recv(
      @Nullable Object buf, int offset, int count, Datatype type, int source, int tag) {
    try {
      return receives()
          .start(Region.at(buf, offset, count, type), ShiftParms.partner(source), tag)
          .await();
    } catch (RuntimeException e) {
      throw failure(e);
    }
  }

  public Request Irecv(
      @Nullable Object buf, int offset, int count, Datatype type, int source, int tag) {
    return start(
        () ->
            receives()
                .startAside(Region.at(buf, offset, count, type), ShiftParms.partner(source), tag));
  }

  public Prequest Recv_init(
      @Nullable Object buf, int offset, int count, Datatype type, int source, int tag) {
    return persistentReceive(
        () -> Region.at(buf, offset, count, type), ShiftParms.partner(source), tag, true);
  }

  public Status Sendrecv(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      int dest,
      int sendtag,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int source,
      int recvtag) {
    return call(
        () ->
            exchange(
                Region.sending(sendbuf, sendoffset, sendcount, sendtype),
                ShiftParms.partner(dest),
                sendtag,
                Region.at(recvbuf, recvoffset, recvcount, recvtype),
                ShiftParms.partner(source),
                recvtag));
  }

  public Status Sendrecv_replace(
      @Nullable Object buf,
      int offset,
      int count,
      Datatype type,
      int dest,
      int sendtag,
      int source,
      int recvtag) {
    return Sendrecv(
        buf, offset, count, type, dest, sendtag, buf, offset, count, type, source, recvtag);
  }

  public Status Probe(int source, int tag) {
    return probe(source, tag);
  }

  /** Returns null if no message waits. */
  public @Nullable Status Iprobe(int source, int tag) {
    return iProbe(source, tag);
  }

  public int Pack(
      @Nullable Object inbuf, int offset, int incount, Datatype type, byte[] outbuf, int position) {
    return call(() -> Packing.pack(Region.at(inbuf, offset, incount, type), outbuf, position));
  }

  public int Pack(
      @Nullable Object inbuf,
      int offset,
      int incount,
      Datatype type,
      mpjbuf.Buffer outbuf,
      int position) {
    int end = Pack(inbuf, offset, incount, type, outbuf.getDynamicBuffer(), position);
    outbuf.setSize(end);
    return end;
  }

  public int Unpack(
      byte[] inbuf,
      int position,
      @Nullable Object outbuf,
      int offset,
      int outcount,
      Datatype type) {
    return call(() -> Packing.unpack(inbuf, position, Region.at(outbuf, offset, outcount, type)));
  }

  public int Unpack(
      mpjbuf.Buffer inbuf,
      int position,
      @Nullable Object outbuf,
      int offset,
      int outcount,
      Datatype type) {
    return Unpack(inbuf.getDynamicBuffer(), position, outbuf, offset, outcount, type);
  }

  public int Pack_size(int incount, Datatype type) {
    return packSize(incount, type);
  }

  // What the calls share.

  /** One of the same class and topology that has no communicator yet. */
  Comm blank() {
    return new Intracomm();
  }

  int inDegree() {
    throw new MPIException(
        MPI.ERR_TOPOLOGY, "The communicator has no topology, and so no neighbours");
  }

  int outDegree() {
    return inDegree();
  }

  private boolean isPredefined() {
    return equals(Environment.WORLD) || equals(Environment.SELF);
  }

  final void bind(Communicator communicator) {
    bound = new Bound(communicator, new Sends(communicator), new Receives(communicator));
  }

  final void bindLater(io.roundhouse.Request<Communicator> made) {
    coming = made;
  }

  final void unbind() {
    bound = null;
    coming = null;
  }

  private Sends sends() {
    Environment.requireUnfinished();
    return bound().sends;
  }

  final Receives receives() {
    Environment.requireUnfinished();
    return bound().receives;
  }

  final Movements movements() {
    return new Movements(communicator(), false);
  }

  final int size() {
    return communicator().size();
  }

  final int rank() {
    return communicator().rank();
  }

  final Reductions reductions(Region own, Op op) {
    return new Reductions(communicator(), own, op);
  }

  final Request start(Supplier<Pending<?>> operation) {
    Environment.requireUnfinished();
    return new Request(this, call(operation));
  }

  final <T extends @Nullable Object> T call(Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException e) {
      throw failure(e);
    }
  }

  final void run(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException e) {
      throw failure(e);
    }
  }

  /** Returns what to throw, unless the error handler ends the job. */
  final MPIException failure(RuntimeException cause) {
    MPIException error =
        Environment.hasFinished()
            ? new MPIException(MPI.ERR_OTHER, Environment.whyUnusable(), cause)
            : Errors.translate(cause);
    if (!handler.equals(Errhandler.INITIAL) && !handler.equals(Errhandler.RETURN)) {
      abortFor(error);
    }
    return error;
  }

  private static void abortFor(MPIException error) {
    System.getLogger(Comm.class.getName())
        .log(System.Logger.Level.ERROR, "The communicator's error handler ends the job", error);
    Environment.abort(Math.max(1, error.getErrorClass()));
  }

  private Bound bound() {
    Bound current = bound;
    return current != null ? current : awaitBound();
  }

  private synchronized Bound awaitBound() {
    if (bound == null && coming != null) {
      bind(Waiting.join(coming));
    }
    if (bound == null) {
      throw new MPIException(
          MPI.ERR_COMM,
          isPredefined()
              ? Environment.whyUnusable()
              : "The communicator is null, or has been freed");
    }
    return bound;
  }

  private Pending<?> scattering(
      Movements via,
      @Nullable Object sendbuf,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root) {
    return via.scatter(
        () -> Blocks.equal(Region.of(sendbuf, sendcount, sendtype), size()),
        Region.of(recvbuf, recvcount, recvtype),
        false,
        root);
  }

  private Pending<?> scattering(
      Movements via, @Nullable Object buf, int count, Datatype type, int root) {
    return via.isRoot(root)
        ? via.scatterInPlace(Blocks.equal(Region.of(buf, count, type), size()), false, root)
        : via.scatter(Comm::notForRoot, Region.of(buf, count, type), false, root);
  }

  private Pending<?> scatteringv(
      Movements via,
      @Nullable Object sendbuf,
      int @Nullable [] sendcounts,
      int @Nullable [] sdispls,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int recvcount,
      Datatype recvtype,
      int root) {
    return via.scatter(
        () -> Blocks.of(Region.of(sendbuf, 0, sendtype), sendcounts, sdispls, size()),
        Region.of(recvbuf, recvcount, recvtype),
        true,
        root);
  }

  private Pending<?> scatteringv(
      Movements via,
      @Nullable Object sendbuf,
      int[] sendcounts,
      int[] sdispls,
      Datatype sendtype,
      int root) {
    return via.scatterInPlace(
        Blocks.of(Region.of(sendbuf, 0, sendtype), sendcounts, sdispls, size()), true, root);
  }

  private Pending<?> scatteringv(
      Movements via, @Nullable Object recvbuf, int recvcount, Datatype recvtype, int root) {
    return via.scatter(Comm::notForRoot, Region.of(recvbuf, recvcount, recvtype), true, root);
  }

  /** Stands for the root's blocks in a call that has no arguments for them. */
  private static Blocks notForRoot() {
    throw new MPIException(
        MPI.ERR_ROOT, "The root must call the form that takes counts and displacements");
  }

  private Status exchange(Region out, int dest, int sendtag, Region in, int source, int recvtag) {
    receives().check(source, recvtag);
    Pending<?> sent =
        sends()
            .start(out, dest, sendtag, out.overlaps(in) ? Sends.Mode.BUFFERED : Sends.Mode.DIRECT);
    Pending<?> received = receives().start(in, source, recvtag);
    // Neither buffer may be in use when an error is thrown.
    var _ = Waiting.join(io.roundhouse.Request.all(List.of(sent.request(), received.request())));
    return received.await();
  }

  private Prequest persistentSend(Supplier<Region> data, int dest, int tag, Sends.Mode mode) {
    Region region = call(data);
    run(() -> sends().check(dest, tag));
    return new Prequest(this, () -> sends().start(region, dest, tag, mode));
  }

  private Prequest persistentReceive(Supplier<Region> into, int source, int tag, boolean aside) {
    Region region = call(into);
    run(() -> receives().check(source, tag));
    return new Prequest(
        this,
        () ->
            aside
                ? receives().startAside(region, source, tag)
                : receives().start(region, source, tag));
  }
}
