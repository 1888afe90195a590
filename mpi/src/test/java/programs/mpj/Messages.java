package programs.mpj;

import static programs.mpj.Checks.holds;
import static programs.mpj.Checks.refused;
import static programs.mpj.Checks.same;

import java.nio.ByteBuffer;
import java.util.Arrays;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;

final class Messages {
  private final Intracomm world;
  private final int rank;
  private final int peer;

  Messages(Intracomm world) {
    this.world = world;
    rank = world.Rank();
    peer = rank ^ 1;
  }

  void run() {
    bothSendFirst();
    modes();
    arraysAreUsedOnlyInTheCalls();
    nothingToMoveOrReport();
    persistent();
    several();
    objects();
    mistakes();
  }

  private void bothSendFirst() {
    byte[] data = new byte[100 << 10];
    Arrays.fill(data, (byte) rank);
    world.Send(data, 0, data.length, MPI.BYTE, peer, 0);
    world.Isend(data, 0, data.length, MPI.BYTE, peer, 0).Wait();
    for (int i = 0; i < 2; i++) {
      Arrays.fill(data, (byte) -1);
      world.Recv(data, 0, data.length, MPI.BYTE, peer, 0);
      same(data[data.length - 1], (byte) peer);
    }
  }

  private void modes() {
    MPI.Buffer_attach(ByteBuffer.allocate(1000 + MPI.BSEND_OVERHEAD));
    int[] out = {0, 1, 2, 3, 4, 5, 6, 7, 8};
    int[] in = new int[9];
    Request[] requests = new Request[13];
    for (int tag = 1; tag <= 8; tag++) {
      requests[tag] = world.Irecv(in, tag, 1, MPI.INT, peer, tag);
    }
    world.Barrier();
    world.Send(out, 1, 1, MPI.INT, peer, 1);
    world.Bsend(out, 2, 1, MPI.INT, peer, 2);
    world.Ssend(out, 3, 1, MPI.INT, peer, 3);
    world.Rsend(out, 4, 1, MPI.INT, peer, 4);
    requests[9] = world.Isend(out, 5, 1, MPI.INT, peer, 5);
    requests[10] = world.Ibsend(out, 6, 1, MPI.INT, peer, 6);
    requests[11] = world.Issend(out, 7, 1, MPI.INT, peer, 7);
    requests[12] = world.Irsend(out, 8, 1, MPI.INT, peer, 8);
    same(Request.Waitall(requests)[8].tag, 8);
    same(in, out);
    MPI.Buffer_detach();

    int[] pair = {rank, -1};
    same(world.Sendrecv(pair, 0, 1, MPI.INT, peer, 0, pair, 1, 1, MPI.INT, peer, 0).source, peer);
    holds(pair, rank, peer);
    world.Sendrecv_replace(pair, 0, 2, MPI.INT, peer, 0, peer, MPI.ANY_TAG);
    holds(pair, peer, rank);
    same(
        world.Sendrecv_replace(pair, 0, 2, MPI.INT, MPI.PROC_NULL, 0, MPI.PROC_NULL, 0)
            .Get_count(MPI.INT),
        0);

    same(world.Iprobe(peer, 99), null);
    world.Send("héllo".toCharArray(), 1, 3, MPI.CHAR, peer, 9);
    char[] text = new char[world.Probe(MPI.ANY_SOURCE, 9).Get_count(MPI.CHAR)];
    Status status = world.Recv(text, 0, text.length, MPI.CHAR, peer, 9);
    same(new String(text) + status.Get_elements(MPI.CHAR) + status.count, "éll33");
    status.free();
  }

  private void persistent() {
    int[] out = new int[4];
    int[] in = new int[4];
    Prequest[] receives = new Prequest[4];
    Arrays.setAll(receives, i -> world.Recv_init(in, i, 1, MPI.INT, peer, i));
    Prequest[] sends = {
      world.Send_init(out, 0, 1, MPI.INT, peer, 0),
      world.Bsend_init(out, 1, 1, MPI.INT, peer, 1),
      world.Ssend_init(out, 2, 1, MPI.INT, peer, 2),
      world.Rsend_init(out, 3, 1, MPI.INT, peer, 3)
    };
    for (int round = 1; round <= 2; round++) {
      Arrays.fill(out, round);
      Prequest.Startall(receives);
      refused("still active", receives[0]::Start);
      world.Barrier();
      Prequest.Startall(sends);
      Request.Waitall(sends);
      Request.Waitall(receives);
      same(in, out);
    }
  }

  private void several() {
    Request[] requests = new Request[6];
    Arrays.setAll(requests, tag -> world.Irecv(new int[1], 0, 1, MPI.INT, rank, tag));
    same(requests[0].Test(), null);
    same(Request.Testany(requests), null);
    same(Request.Testall(requests), null);
    same(Request.Testsome(requests).length, 0);
    world.Ssend(new int[1], 0, 1, MPI.INT, rank, 3);
    same(Request.Waitany(requests).index, 3);
    same(requests[3].Is_null(), true);
    world.Ssend(new int[1], 0, 1, MPI.INT, rank, 1);
    same(Request.Waitsome(requests)[0].index, 1);
    Arrays.stream(requests).forEach(Request::Cancel);
    same(Request.Waitall(requests)[5].Test_cancelled(), true);
    same(Request.Waitany(requests).index, MPI.UNDEFINED);
    same(MPI.REQUEST_NULL.Wait().source, MPI.EMPTY_STATUS.source);
  }

  private void objects() {
    double[][] rows = {{-1}, {rank, 1.5}, null, {}};
    world.Send(new int[] {7}, 0, 1, MPI.INT, peer, 1);
    world.Send(rows, 1, 3, MPI.OBJECT, peer, 2);
    world.Send(new int[] {8}, 0, 1, MPI.INT, peer, 1);
    double[][] got = new double[world.Probe(peer, 2).Get_count(MPI.OBJECT)][];
    same(world.Probe(peer, MPI.ANY_TAG).tag, 1);
    int[] numbers = new int[2];
    world.Recv(numbers, 0, 1, MPI.INT, peer, MPI.ANY_TAG);
    same(
        world.Irecv(got, 0, got.length, MPI.OBJECT, peer, MPI.ANY_TAG).Wait().Get_count(MPI.OBJECT),
        3);
    world.Recv(numbers, 1, 1, MPI.INT, peer, MPI.ANY_TAG);
    same(got, new double[][] {{peer, 1.5}, null, {}});
    holds(numbers, 7, 8);

    for (int count : new int[] {0, 1, 2, 3, 127, 128, 5000}) {
      world.Bsend(new Object[count], 0, count, MPI.OBJECT, peer, 0);
      Status probed = world.Probe(peer, 0);
      same(world.Recv(new Object[5000], 0, 5000, MPI.OBJECT, peer, 0).count, count);
      same(probed.Get_count(MPI.OBJECT), count);
    }
    world.Send(null, 0, 0, MPI.INT, peer, 0);
    world.Send(null, 0, 0, MPI.OBJECT, peer, 0);
    same(world.Recv(got, 0, 1, MPI.OBJECT, peer, 0).Get_count(MPI.OBJECT), 0);
    same(world.Recv(numbers, 0, 1, MPI.INT, peer, 0).Get_count(MPI.INT), 0);

    world.Send(new String[] {"a", "b"}, 0, 2, MPI.OBJECT, peer, 0);
    world.Send(new String[] {"a"}, 0, 1, MPI.OBJECT, peer, 0);
    refused("2 objects were sent", () -> world.Recv(new String[1], 0, 1, MPI.OBJECT, peer, 0));
    refused("cannot hold", () -> world.Recv(got, 0, 1, MPI.OBJECT, peer, 0));
    refused("NotSerializable", () -> world.Send(new Object[] {this}, 0, 1, MPI.OBJECT, peer, 0));
  }

  private void mistakes() {
    int[] four = new int[4];
    refused("count must be 0 or more, not -1", () -> world.Send(four, 0, -1, MPI.INT, peer, 0));
    refused("count 3 of MPI.INT at the offset 2", () -> world.Send(four, 2, 3, MPI.INT, peer, 0));
    refused("offset must be 0 or more, not -1", () -> world.Recv(four, -1, 1, MPI.INT, peer, 0));
    refused("double[], not int[]", () -> world.Send(four, 0, 1, MPI.DOUBLE, peer, 0));
    refused("not Integer", () -> world.Send(5, 0, 1, MPI.INT, peer, 0));
    refused("null", () -> world.Send(null, 0, 1, MPI.INT, peer, 0));
    refused("destination rank is 4", () -> world.Send(four, 0, 1, MPI.INT, 4, 0));
    refused("source rank is -1", () -> world.Irecv(four, 0, 1, MPI.INT, -1, 0));
    refused("root rank is 7", () -> world.Bcast(four, 0, 1, MPI.INT, 7));
    refused(
        "1 of MPI.OBJECT and the other 1 of MPI.BYTE",
        () -> world.Allgather(new String[1], 0, 1, MPI.OBJECT, new byte[4], 0, 1, MPI.BYTE));
    refused(
        "2 of MPI.INT and the other 1 of",
        () -> world.Allgather(four, 0, 2, MPI.INT, four, 0, 1, MPI.INT));
    refused("tag must be 0 or more", () -> world.Send(four, 0, 1, MPI.INT, peer, -5));
    world.Send(four, 0, 4, MPI.INT, peer, 0);
    world.Send(four, 0, 2, MPI.INT, peer, 0);
    refused(
        "sent 4 INT elements with tag 0, but the buffer holds 3",
        () -> world.Recv(four, 0, 3, MPI.INT, peer, 0));
    refused("type is DOUBLE", () -> world.Recv(new double[4], 0, 4, MPI.DOUBLE, peer, 0));
  }

  private void arraysAreUsedOnlyInTheCalls() {
    int[] out = new int[50_000];
    int[] in = new int[out.length];
    out[out.length - 1] = 7;
    Request sent = world.Isend(out, 0, out.length, MPI.INT, peer, 0);
    out[out.length - 1] = 8;
    world.Barrier();
    Request received = world.Irecv(in, 0, in.length, MPI.INT, peer, 0);
    sent.Wait();
    world.Barrier();
    same(in[in.length - 1], 0);
    received.Wait();
    same(in[in.length - 1], 7);
  }

  private void nothingToMoveOrReport() {
    same(Request.Testsome(new Request[] {MPI.REQUEST_NULL}).length, 0);
    same(Request.Testany(new Request[] {MPI.REQUEST_NULL}), null);
    Datatype nothing = Datatype.Struct(new int[0], new int[0], new Datatype[0]);
    same(
        world.Sendrecv(new int[1], 0, 3, nothing, peer, 0, new double[1], 0, 3, nothing, peer, 0)
            .source,
        peer);
    mpjbuf.RawBuffer raw = mpjbuf.BufferFactory.create(8);
    same(new mpjbuf.Buffer(raw, 0, 8).getStaticBuffer(), raw);
    same(MPI.NUM_OF_PROCESSORS, Runtime.getRuntime().availableProcessors());
  }
}
