package mpi;

import org.jspecify.annotations.Nullable;

/** The collectives in MPJ's dialect. One array may serve both to send and to receive. */
abstract class MpjCollectiveCalls extends Comm {
  public void Barrier() {
    barrier();
  }

  public void Bcast(@Nullable Object buf, int offset, int count, Datatype type, int root) {
    start(() -> movements().broadcastUpTo(Region.at(buf, offset, count, type), root)).waitFor();
  }

  public void Gather(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      @Nullable Datatype recvtype,
      int root) {
    start(
            () ->
                movements()
                    .gather(
                        Region.at(sendbuf, sendoffset, sendcount, sendtype),
                        () ->
                            Blocks.equal(
                                Region.at(recvbuf, recvoffset, recvcount, recvtype), size()),
                        false,
                        root))
        .waitFor();
  }

  public void Gatherv(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int @Nullable [] recvcounts,
      int @Nullable [] rdispls,
      @Nullable Datatype recvtype,
      int root) {
    start(
            () ->
                movements()
                    .gather(
                        Region.at(sendbuf, sendoffset, sendcount, sendtype),
                        () ->
                            Blocks.of(
                                Region.at(recvbuf, recvoffset, 0, recvtype),
                                recvcounts,
                                rdispls,
                                size()),
                        true,
                        root))
        .waitFor();
  }

  public void Scatter(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int root) {
    start(
            () ->
                movements()
                    .scatter(
                        () ->
                            Blocks.equal(
                                Region.at(sendbuf, sendoffset, sendcount, sendtype), size()),
                        Region.at(recvbuf, recvoffset, recvcount, recvtype),
                        false,
                        root))
        .waitFor();
  }

  public void Scatterv(
      @Nullable Object sendbuf,
      int sendoffset,
      int @Nullable [] sendcounts,
      int @Nullable [] sdispls,
      @Nullable Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype,
      int root) {
    start(
            () ->
                movements()
                    .scatter(
                        () ->
                            Blocks.of(
                                Region.at(sendbuf, sendoffset, 0, sendtype),
                                sendcounts,
                                sdispls,
                                size()),
                        Region.at(recvbuf, recvoffset, recvcount, recvtype),
                        true,
                        root))
        .waitFor();
  }

  public void Allgather(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype) {
    start(
            () ->
                movements()
                    .allgather(
                        Region.at(sendbuf, sendoffset, sendcount, sendtype),
                        Blocks.equal(Region.at(recvbuf, recvoffset, recvcount, recvtype), size()),
                        false))
        .waitFor();
  }

  public void Allgatherv(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype) {
    start(
            () ->
                movements()
                    .allgather(
                        Region.at(sendbuf, sendoffset, sendcount, sendtype),
                        Blocks.of(
                            Region.at(recvbuf, recvoffset, 0, recvtype),
                            recvcounts,
                            rdispls,
                            size()),
                        true))
        .waitFor();
  }

  public void Alltoall(
      @Nullable Object sendbuf,
      int sendoffset,
      int sendcount,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int recvcount,
      Datatype recvtype) {
    start(
            () ->
                movements()
                    .alltoall(
                        Blocks.equal(Region.at(sendbuf, sendoffset, sendcount, sendtype), size()),
                        Blocks.equal(Region.at(recvbuf, recvoffset, recvcount, recvtype), size()),
                        false))
        .waitFor();
  }

  public void Alltoallv(
      @Nullable Object sendbuf,
      int sendoffset,
      int[] sendcounts,
      int[] sdispls,
      Datatype sendtype,
      @Nullable Object recvbuf,
      int recvoffset,
      int[] recvcounts,
      int[] rdispls,
      Datatype recvtype) {
    start(
            () ->
                movements()
                    .alltoall(
                        Blocks.of(
                            Region.at(sendbuf, sendoffset, 0, sendtype),
                            sendcounts,
                            sdispls,
                            size()),
                        Blocks.of(
                            Region.at(recvbuf, recvoffset, 0, recvtype),
                            recvcounts,
                            rdispls,
                            size()),
                        true))
        .waitFor();
  }

  public void Reduce(
      @Nullable Object sendbuf,
      int sendoffset,
      @Nullable Object recvbuf,
      int recvoffset,
      int count,
      Datatype type,
      Op op,
      int root) {
    start(
            () ->
                reductions(Region.at(sendbuf, sendoffset, count, type), op)
                    .reduce(() -> Region.at(recvbuf, recvoffset, count, type), root))
        .waitFor();
  }

  public void Allreduce(
      @Nullable Object sendbuf,
      int sendoffset,
      @Nullable Object recvbuf,
      int recvoffset,
      int count,
      Datatype type,
      Op op) {
    start(
            () ->
                reductions(Region.at(sendbuf, sendoffset, count, type), op)
                    .allreduce(Region.at(recvbuf, recvoffset, count, type)))
        .waitFor();
  }

  public void Scan(
      @Nullable Object sendbuf,
      int sendoffset,
      @Nullable Object recvbuf,
      int recvoffset,
      int count,
      Datatype type,
      Op op) {
    start(
            () ->
                reductions(Region.at(sendbuf, sendoffset, count, type), op)
                    .scan(Region.at(recvbuf, recvoffset, count, type), true))
        .waitFor();
  }

  public void Reduce_scatter(
      @Nullable Object sendbuf,
      int sendoffset,
      @Nullable Object recvbuf,
      int recvoffset,
      int[] recvcounts,
      Datatype type,
      Op op) {
    start(
            () ->
                scattering(
                    Region.at(sendbuf, sendoffset, 0, type),
                    Region.at(recvbuf, recvoffset, 0, type),
                    recvcounts,
                    op))
        .waitFor();
  }
}
