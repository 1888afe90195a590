import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.Reduction;
import io.roundhouse.Roundhouse;

// Six collectives a step, on other types and sizes than Solver's. The last one combines what the
// others delivered, so rank 0's checksum covers every call on every rank.
// It prints "mixed,steps,microseconds,checksum" for bench/cold. Its twin is mixed.c.
void main(String[] arguments) {
  int steps = Integer.parseInt(arguments[0]);
  try (Roundhouse job = Roundhouse.start()) {
    Communicator world = job.world();
    int rank = world.rank();
    int size = world.size();
    int next = (rank + 1) % size;
    int previous = (rank + size - 1) % size;
    int[] news = new int[64];
    long[] own = new long[4];
    long[] gathered = new long[4 * size];
    byte[] outgoing = new byte[256 * size];
    byte[] incoming = new byte[256 * size];
    float[] terms = new float[32];
    float[] sums = new float[32];
    long[] totals = new long[16];
    long checksum = 0;

    world.barrier().join();
    long start = System.nanoTime();
    for (int step = 1, mark = 100; step <= steps; step++) {
      world.barrier().join();

      int root = step % size;
      if (rank == root) {
        news[step % 64] = step;
      }
      world.broadcast(Buffer.of(news), root).join();

      own[step % 4] = news[step % 64] + rank;
      world.allgather(Buffer.of(own), Buffer.of(gathered)).join();

      outgoing[256 * next + step % 256] = (byte) ((step + rank) % 127);
      world.alltoall(Buffer.of(outgoing), Buffer.of(incoming)).join();

      // Small whole numbers add up exactly in any order.
      terms[step % 32] = step % 1000 + rank;
      world.reduce(Buffer.of(terms), Buffer.of(sums), Reduction.SUM, 0).join();

      long seen = gathered[4 * previous + step % 4] + incoming[256 * previous + step % 256];
      Arrays.fill(totals, rank == 0 ? seen + (long) sums[step % 32] : seen);
      world.allreduce(Buffer.of(totals), Reduction.SUM).join();
      checksum += totals[step % 16];

      if (step == mark || step == steps) {
        if (rank == 0) {
          long micros = (System.nanoTime() - start) / 1000;
          IO.println("mixed," + step + "," + micros + "," + checksum);
        }
        mark *= 10;
      }
    }
  }
}
