import static mpi.MPI.DOUBLE;
import static mpi.MPI.SUM;

import io.roundhouse.Communicator;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.function.IntConsumer;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Request;

/** The tests in the mpi package, in the dialect of Open MPI's Java bindings. */
final class MpiCalls implements Calls {
  private final Intracomm world;

  MpiCalls() {
    MPI.Init(new String[0]);
    world = MPI.COMM_WORLD;
  }

  @Override
  public Communicator world() {
    return world.communicator();
  }

  @Override
  public IntConsumer bind(Shape shape, double[] in, double[] out) {
    int rank = shape.rank();
    int n = shape.count();
    int[] counts = new int[shape.ranks()];
    int[] places = new int[shape.ranks()];
    Arrays.fill(counts, n);
    Arrays.setAll(places, r -> r * n);
    return switch (shape.test()) {
      case "barrier" -> _ -> world.barrier();
      case "broadcast" -> root -> world.bcast(rank == root ? in : out, n, DOUBLE, root);
      case "reduce" -> root -> world.reduce(in, out, n, DOUBLE, SUM, root);
      case "allreduce" -> _ -> world.allReduce(in, out, n, DOUBLE, SUM);
      case "gather" -> root -> world.gather(in, n, DOUBLE, out, n, DOUBLE, root);
      case "scatter" -> root -> world.scatter(in, n, DOUBLE, out, n, DOUBLE, root);
      case "allgather" -> _ -> world.allGather(in, n, DOUBLE, out, n, DOUBLE);
      case "alltoall" -> _ -> world.allToAll(in, n, DOUBLE, out, n, DOUBLE);
      case "reduce-scatter" -> _ -> world.reduceScatterBlock(in, out, n, DOUBLE, SUM);
      case "scan" -> _ -> world.scan(in, out, n, DOUBLE, SUM);
      case "exclusive-scan" -> _ -> world.exScan(in, out, n, DOUBLE, SUM);
      case "gatherv" -> root -> world.gatherv(in, n, DOUBLE, out, counts, places, DOUBLE, root);
      case "scatterv" -> root -> world.scatterv(in, counts, places, DOUBLE, out, n, DOUBLE, root);
      case "allgatherv" -> _ -> world.allGatherv(in, n, DOUBLE, out, counts, places, DOUBLE);
      case "alltoallv" ->
          _ -> world.allToAllv(in, counts, places, DOUBLE, out, counts, places, DOUBLE);
      case "ring" -> shift(shape, in, out, n, DOUBLE);
      case "strided" -> shift(shape, in, out, 1, column(n));
      case "ping-pong" -> pingPong(shape, in, out);
      case "burst" -> burst(shape, messages(n, in), messages(n, out));
      case "rate" -> rate(shape, messages(n, in), messages(n, out));
      default -> throw new IllegalArgumentException("no such test: " + shape.test());
    };
  }

  private IntConsumer shift(Shape shape, double[] in, double[] out, int n, Datatype type) {
    int next = shape.next();
    int previous = shape.previous();
    return _ -> world.sendRecv(in, n, type, next, 0, out, n, type, previous, 0);
  }

  private IntConsumer pingPong(Shape shape, double[] in, double[] out) {
    int partner = shape.partner();
    int n = shape.count();
    if (shape.rank() < partner) {
      return _ -> {
        world.send(in, n, DOUBLE, partner, 0);
        world.recv(out, n, DOUBLE, partner, 0);
      };
    }
    return _ -> {
      world.recv(out, n, DOUBLE, partner, 0);
      world.send(in, n, DOUBLE, partner, 0);
    };
  }

  private IntConsumer burst(Shape shape, DoubleBuffer[] in, DoubleBuffer[] out) {
    int next = shape.next();
    int previous = shape.previous();
    int n = shape.count();
    Request[] requests = new Request[2 * Shape.WINDOW];
    return _ -> {
      for (int m = 0; m < Shape.WINDOW; m++) {
        requests[m] = world.iRecv(out[m], n, DOUBLE, previous, m);
      }
      for (int m = 0; m < Shape.WINDOW; m++) {
        requests[Shape.WINDOW + m] = world.iSend(in[m], n, DOUBLE, next, m);
      }
      Request.waitAll(requests);
    };
  }

  private IntConsumer rate(Shape shape, DoubleBuffer[] in, DoubleBuffer[] out) {
    int partner = shape.partner();
    boolean sends = shape.rank() < partner;
    int n = shape.count();
    double[] none = {};
    Request[] requests = new Request[Shape.WINDOW];
    return _ -> {
      for (int m = 0; m < Shape.WINDOW; m++) {
        requests[m] =
            sends
                ? world.iSend(in[m], n, DOUBLE, partner, 0)
                : world.iRecv(out[m], n, DOUBLE, partner, 0);
      }
      Request.waitAll(requests);
      if (sends) {
        world.recv(none, 0, DOUBLE, partner, 1);
      } else {
        world.send(none, 0, DOUBLE, partner, 1);
      }
    };
  }

  private static Datatype column(int count) {
    Datatype column = Datatype.createVector(count, 1, Shape.STRIDE, DOUBLE);
    column.commit();
    return column;
  }

  private static DoubleBuffer[] messages(int count, double[] whole) {
    DoubleBuffer[] messages = new DoubleBuffer[Shape.WINDOW];
    Arrays.setAll(messages, m -> MPI.slice(whole, m * count));
    return messages;
  }

  @Override
  public void close() {
    MPI.Finalize();
  }
}
