package mpi;

import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/**
 * Open MPI's non-blocking calls take only NIO buffers, and compiled programs look for those forms.
 */
abstract class BufferOverloads extends ReductionCalls {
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
}
