package mpi;

import org.jspecify.annotations.Nullable;

/** Broadcasts, gathers and scatters in Open MPI's dialect. */
abstract class GatheringCalls extends MpjPointToPointCalls {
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
                .gather(
                    Region.of(sendbuf, sendcount, sendtype),
                    GatheringCalls::notForRoot,
                    true,
                    root));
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
    iScatter(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, root).waitFor();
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
            movements()
                .scatter(
                    () -> Blocks.equal(Region.of(sendbuf, sendcount, sendtype), size()),
                    Region.of(recvbuf, recvcount, recvtype),
                    false,
                    root));
  }

  /**
   * Scatters in place: the root's own block stays, and the others receive at their buffer's start.
   */
  public void scatter(@Nullable Object buf, int count, Datatype type, int root) {
    iScatter(buf, count, type, root).waitFor();
  }

  public Request iScatter(@Nullable Object buf, int count, Datatype type, int root) {
    return start(
        () ->
            movements().isRoot(root)
                ? movements()
                    .scatterInPlace(Blocks.equal(Region.of(buf, count, type), size()), false, root)
                : movements()
                    .scatter(GatheringCalls::notForRoot, Region.of(buf, count, type), false, root));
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
    iScatterv(sendbuf, sendcounts, sdispls, sendtype, recvbuf, recvcount, recvtype, root).waitFor();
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
            movements()
                .scatter(
                    () -> Blocks.of(Region.of(sendbuf, 0, sendtype), sendcounts, sdispls, size()),
                    Region.of(recvbuf, recvcount, recvtype),
                    true,
                    root));
  }

  /** The root's call, in place. */
  public void scatterv(
      @Nullable Object sendbuf, int[] sendcounts, int[] sdispls, Datatype sendtype, int root) {
    iScatterv(sendbuf, sendcounts, sdispls, sendtype, root).waitFor();
  }

  public Request iScatterv(
      @Nullable Object sendbuf, int[] sendcounts, int[] sdispls, Datatype sendtype, int root) {
    return start(
        () ->
            movements()
                .scatterInPlace(
                    Blocks.of(Region.of(sendbuf, 0, sendtype), sendcounts, sdispls, size()),
                    true,
                    root));
  }

  /** The call of a rank that is not the root. */
  public void scatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root) {
    iScatterv(recvbuf, recvcount, recvtype, root).waitFor();
  }

  public Request iScatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root) {
    return start(
        () ->
            movements()
                .scatter(
                    GatheringCalls::notForRoot,
                    Region.of(recvbuf, recvcount, recvtype),
                    true,
                    root));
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

  private static Blocks notForRoot() {
    throw new MPIException(
        MPI.ERR_ROOT, "The root must call the form that takes counts and displacements");
  }
}
