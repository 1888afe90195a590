package mpi;

import org.jspecify.annotations.Nullable;

/** Messages in MPJ's dialect. */
abstract class MpjPointToPointCalls extends PointToPointCalls {
  /** Up to 128 KiB are sent without waiting for the receive. */
  public void Send(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
    try {
      sends().start(sending(buf, offset, count, type), dest, tag, Sends.Mode.STANDARD).await();
    } catch (RuntimeException e) {
      throw failure(e);
    }
  }

  public Request Isend(
      @Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
    return start(
        () -> sends().start(sending(buf, offset, count, type), dest, tag, Sends.Mode.STANDARD));
  }

  public Prequest Send_init(
      @Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
    return persistentSend(() -> sending(buf, offset, count, type), dest, tag, Sends.Mode.STANDARD);
  }

  /** Never waits for the receive, and needs no attached buffer. */
  public void Bsend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
    Ibsend(buf, offset, count, type, dest, tag).waitFor();
  }

  public Request Ibsend(
      @Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
    return start(
        () -> sends().start(sending(buf, offset, count, type), dest, tag, Sends.Mode.BUFFERED));
  }

  public Prequest Bsend_init(
      @Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
    return persistentSend(() -> sending(buf, offset, count, type), dest, tag, Sends.Mode.BUFFERED);
  }

  /** Waits until a receive has matched the message. */
  public void Ssend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
    Issend(buf, offset, count, type, dest, tag).waitFor();
  }

  public Request Issend(
      @Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
    return start(
        () -> sends().start(sending(buf, offset, count, type), dest, tag, Sends.Mode.SYNCHRONOUS));
  }

  public Prequest Ssend_init(
      @Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
    return persistentSend(
        () -> sending(buf, offset, count, type), dest, tag, Sends.Mode.SYNCHRONOUS);
  }

  /** The same as {@link #Send}. */
  public void Rsend(@Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
    Irsend(buf, offset, count, type, dest, tag).waitFor();
  }

  public Request Irsend(
      @Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
    return start(
        () -> sends().start(sending(buf, offset, count, type), dest, tag, Sends.Mode.STANDARD));
  }

  public Prequest Rsend_init(
      @Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
    return persistentSend(() -> sending(buf, offset, count, type), dest, tag, Sends.Mode.STANDARD);
  }

  public Status Recv(
      @Nullable Object buf, int offset, int count, Datatype type, int source, int tag) {
    try {
      return receives().start(Region.at(buf, offset, count, type), source, tag).await();
    } catch (RuntimeException e) {
      throw failure(e);
    }
  }

  public Request Irecv(
      @Nullable Object buf, int offset, int count, Datatype type, int source, int tag) {
    return start(() -> receives().start(Region.at(buf, offset, count, type), source, tag));
  }

  public Prequest Recv_init(
      @Nullable Object buf, int offset, int count, Datatype type, int source, int tag) {
    return persistentReceive(() -> Region.at(buf, offset, count, type), source, tag);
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
                sending(sendbuf, sendoffset, sendcount, sendtype),
                dest,
                sendtag,
                Region.at(recvbuf, recvoffset, recvcount, recvtype),
                source,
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

  /** MPJ's own kind of buffer sends what has been packed into it, whatever the count. */
  private static Region sending(@Nullable Object buf, int offset, int count, Datatype type) {
    return buf instanceof mpjbuf.Buffer packed && packed.getSize() > 0
        ? Region.of(packed.getDynamicBuffer(), packed.getSize(), type)
        : Region.at(buf, offset, count, type);
  }
}
