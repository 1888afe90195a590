package mpi;

import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Messages in Open MPI's dialect. The two calls of a ping-pong do without a request. */
abstract class PointToPointCalls extends CommHandle {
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
    return persistentReceive(() -> Region.of(buf, count, type), source, tag);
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

  final Status exchange(Region out, int dest, int sendtag, Region in, int source, int recvtag) {
    receives().check(source, recvtag);
    Pending<?> sent =
        sends()
            .start(out, dest, sendtag, out.overlaps(in) ? Sends.Mode.BUFFERED : Sends.Mode.DIRECT);
    Pending<?> received = receives().start(in, source, recvtag);
    // Neither buffer may be in use when an error is thrown.
    var _ = Waiting.join(io.roundhouse.Request.all(List.of(sent.request(), received.request())));
    return received.await();
  }

  final Prequest persistentSend(Supplier<Region> data, int dest, int tag, Sends.Mode mode) {
    Region region = call(data);
    run(() -> sends().check(dest, tag));
    return new Prequest(this, () -> sends().start(region, dest, tag, mode));
  }

  final Prequest persistentReceive(Supplier<Region> into, int source, int tag) {
    Region region = call(into);
    run(() -> receives().check(source, tag));
    return new Prequest(this, () -> receives().start(region, source, tag));
  }
}
