import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.Reduction;
import io.roundhouse.Request;
import io.roundhouse.Roundhouse;
import io.roundhouse.Status;

// A solver from its first call: each step passes 1 KiB round a ring and reduces two numbers.
// It prints "solver,steps,microseconds,checksum" for bench/cold. Its twin is solver.c.
void main(String[] arguments) {
  int steps = Integer.parseInt(arguments[0]);
  try (Roundhouse job = Roundhouse.start()) {
    Communicator world = job.world();
    int rank = world.rank();
    int size = world.size();
    int next = (rank + 1) % size;
    int previous = (rank + size - 1) % size;
    double[] edge = new double[128];
    double[] ghosts = new double[128];
    double checksum = 0;

    world.barrier().join();
    long start = System.nanoTime();
    for (int step = 1, mark = 100; step <= steps; step++) {
      edge[step % 128] = step + rank;
      Request<Status> arrival = world.receive(Buffer.of(ghosts), previous, 0);
      world.send(Buffer.of(edge), next, 0).join();
      arrival.join();
      checksum += world.allreduce(ghosts[step % 128], Reduction.SUM).join();
      checksum -= world.allreduce((double) step, Reduction.MAX).join();

      if (step == mark || step == steps) {
        if (rank == 0) {
          long micros = (System.nanoTime() - start) / 1000;
          IO.println("solver," + step + "," + micros + "," + (long) checksum);
        }
        mark *= 10;
      }
    }
  }
}
