// What the mpi package's two dialects cost, beside the Roundhouse calls behind them. Run it on two
// ranks. The ways take turns in short batches, and it prints medians of the later half.
import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;

static final int BYTES = 4 << 20;
static final int WINDOW = 16;
static final int ROUNDS = 200;
static final int BOUNCES = 10_000;

final Intracomm comm = MPI.COMM_WORLD;
final double[] value = new double[1];
final byte[][] arrays = new byte[WINDOW][BYTES];

void main(String[] args) {
  MPI.Init(args);
  Communicator world = comm.communicator();
  boolean first = world.rank() == 0;
  int peer = 1 - world.rank();
  compare("latency, 8 bytes", 2 * BOUNCES,
      () -> bounce(first, () -> world.send(Buffer.of(value), peer, 0).join(), () -> world.receive(Buffer.of(value), peer, 0).join()),
      () -> bounce(first, () -> comm.send(value, 1, MPI.DOUBLE, peer, 0), () -> comm.recv(value, 1, MPI.DOUBLE, peer, 0)),
      () -> bounce(first, () -> comm.Send(value, 0, 1, MPI.DOUBLE, peer, 0), () -> comm.Recv(value, 0, 1, MPI.DOUBLE, peer, 0)));
  compare("a message of 4 MiB", WINDOW,
      () -> io.roundhouse.Request.all(Stream.of(arrays).map(Buffer::of).map(it -> first ? world.send(it, peer, 0) : world.receive(it, peer, 0)).toList()).join(),
      () -> stream(it -> first ? comm.iSend(it, BYTES, MPI.BYTE, peer, 0) : comm.iRecv(it, BYTES, MPI.BYTE, peer, 0)),
      () -> stream(it -> first ? comm.Isend(it, 0, BYTES, MPI.BYTE, peer, 0) : comm.Irecv(it, 0, BYTES, MPI.BYTE, peer, 0)));
  MPI.Finalize();
}

void bounce(boolean first, Runnable send, Runnable receive) {
  for (int i = 0; i < BOUNCES; i++) {
    (first ? send : receive).run();
    (first ? receive : send).run();
  }
}

void stream(Function<byte[], Request> start) {
  Request.waitAll(Stream.of(arrays).map(start).toArray(Request[]::new));
}

void compare(String test, int operations, Runnable... ways) {
  double[][] micros = new double[ways.length][ROUNDS];
  for (int round = 0; round < ROUNDS; round++) {
    for (int way = 0; way < ways.length; way++) {
      comm.barrier();
      long start = System.nanoTime();
      ways[way].run();
      comm.barrier();
      micros[way][round] = (System.nanoTime() - start) / 1e3 / operations;
    }
  }
  if (comm.getRank() == 0) {
    IO.println("%-20s Roundhouse %8.3f us; Open MPI's dialect %.3f times that, MPJ's %.3f".formatted(
        test, median(round -> micros[0][round]),
        median(round -> micros[1][round] / micros[0][round]), median(round -> micros[2][round] / micros[0][round])));
  }
}

double median(IntToDoubleFunction ofRound) {
  return IntStream.range(ROUNDS / 2, ROUNDS).mapToDouble(ofRound).sorted().toArray()[ROUNDS / 4];
}
