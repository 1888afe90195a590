import static io.roundhouse.Reduction.SUM;

import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.Request;
import io.roundhouse.Roundhouse;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntConsumer;

/** The tests in Roundhouse's own API. */
final class ApiCalls implements Calls {
  private final Roundhouse job = Roundhouse.start();
  private final Communicator world = job.world();

  @Override
  public Communicator world() {
    return world;
  }

  @Override
  public IntConsumer bind(Shape shape, double[] from, double[] to) {
    int rank = shape.rank();
    Buffer in = Buffer.of(from).slice(0, shape.sent());
    Buffer out = Buffer.of(to).slice(0, shape.received());
    Buffer none = Buffer.empty();
    long[] counts = new long[shape.ranks()];
    Arrays.fill(counts, shape.count());
    return switch (shape.test()) {
      case "barrier" -> _ -> world.barrier().join();
      case "broadcast" -> root -> world.broadcast(rank == root ? in : out, root).join();
      case "reduce" -> root -> world.reduce(in, rank == root ? out : none, SUM, root).join();
      case "allreduce" -> _ -> world.allreduce(in, out, SUM).join();
      case "gather" -> root -> world.gather(in, rank == root ? out : none, root).join();
      case "scatter" -> root -> world.scatter(rank == root ? in : none, out, root).join();
      case "allgather" -> _ -> world.allgather(in, out).join();
      case "alltoall" -> _ -> world.alltoall(in, out).join();
      case "reduce-scatter" -> _ -> world.reduceScatterBlock(in, out, SUM).join();
      case "scan" -> _ -> world.scan(in, out, SUM).join();
      case "exclusive-scan" -> _ -> world.exclusiveScan(in, out, SUM).join();
      case "gatherv" -> root -> world.gatherv(in, rank == root ? out : none, counts, root).join();
      case "scatterv" -> root -> world.scatterv(rank == root ? in : none, counts, out, root).join();
      case "allgatherv" -> _ -> world.allgatherv(in, out, counts).join();
      case "alltoallv" -> _ -> world.alltoallv(in, counts, out, counts).join();
      case "ring" -> shift(shape, in, out);
      case "strided" -> shift(shape, column(shape, in), column(shape, out));
      case "ping-pong" -> pingPong(shape, in, out);
      case "burst" -> burst(shape, messages(shape, in), messages(shape, out));
      case "rate" -> rate(shape, messages(shape, in), messages(shape, out));
      default -> throw new IllegalArgumentException("no such test: " + shape.test());
    };
  }

  private IntConsumer shift(Shape shape, Buffer in, Buffer out) {
    int next = shape.next();
    int previous = shape.previous();
    return _ -> {
      Request<?> received = world.receive(out, previous, 0);
      world.send(in, next, 0).join();
      received.join();
    };
  }

  private IntConsumer pingPong(Shape shape, Buffer in, Buffer out) {
    int partner = shape.partner();
    if (shape.rank() < partner) {
      return _ -> {
        world.send(in, partner, 0).join();
        world.receive(out, partner, 0).join();
      };
    }
    return _ -> {
      world.receive(out, partner, 0).join();
      world.send(in, partner, 0).join();
    };
  }

  private IntConsumer burst(Shape shape, Buffer[] in, Buffer[] out) {
    int next = shape.next();
    int previous = shape.previous();
    Request<?>[] requests = new Request<?>[2 * Shape.WINDOW];
    return _ -> {
      for (int m = 0; m < Shape.WINDOW; m++) {
        requests[m] = world.receive(out[m], previous, m);
      }
      for (int m = 0; m < Shape.WINDOW; m++) {
        requests[Shape.WINDOW + m] = world.send(in[m], next, m);
      }
      for (Request<?> request : requests) {
        request.join();
      }
    };
  }

  private IntConsumer rate(Shape shape, Buffer[] in, Buffer[] out) {
    int partner = shape.partner();
    boolean sends = shape.rank() < partner;
    Buffer none = Buffer.empty();
    Request<?>[] requests = new Request<?>[Shape.WINDOW];
    List<Request<?>> window = Arrays.asList(requests);
    return _ -> {
      for (int m = 0; m < Shape.WINDOW; m++) {
        requests[m] = sends ? world.send(in[m], partner, 0) : world.receive(out[m], partner, 0);
      }
      Request.all(window).join();
      (sends ? world.receive(none, partner, 1) : world.send(none, partner, 1)).join();
    };
  }

  private static Buffer column(Shape shape, Buffer whole) {
    return whole.strided(0, shape.count(), 1, Shape.STRIDE);
  }

  private static Buffer[] messages(Shape shape, Buffer whole) {
    Buffer[] messages = new Buffer[Shape.WINDOW];
    Arrays.setAll(messages, m -> whole.slice((long) m * shape.count(), shape.count()));
    return messages;
  }

  @Override
  public void close() {
    job.close();
  }
}
