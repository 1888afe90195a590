package mpi;

import org.jspecify.annotations.Nullable;

/** All-to-alls and the collectives between neighbours, in Open MPI's dialect. */
abstract class ExchangeCalls extends GatheringCalls {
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

  int inDegree() {
    throw new MPIException(
        MPI.ERR_TOPOLOGY, "The communicator has no topology, and so no neighbours");
  }

  int outDegree() {
    return inDegree();
  }
}
