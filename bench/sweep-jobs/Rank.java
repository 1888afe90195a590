import com.sun.management.ThreadMXBean;
import io.roundhouse.Communicator;
import io.roundhouse.Reduction;
import java.io.BufferedReader;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntConsumer;

/**
 * A rank of bench/sweep, with the arguments {@code FOLDER api|mpi}. Keep rank.c the same.
 *
 * <p>It sleeps on the pipe FOLDER/RANK until a line "test bytes milliseconds" comes, and times that
 * cell. Rank 0 writes to the pipe FOLDER/answers: first its process id, and then the nanoseconds
 * and the allocated bytes of one call for each cell.
 */
public final class Rank {
  /** From this many doubles, rewriting costs much more than two readings of the clock. */
  private static final int CLOCKED = 2048;

  private static final int BATCHES = 8;

  private final ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private final Calls calls;
  private final Communicator world;
  private final Data data;
  private long callsMade;

  private Rank(Calls calls) {
    this.calls = calls;
    world = calls.world();
    data = new Data(world.rank());
  }

  public static void main(String[] arguments) throws IOException {
    // A rank that throws must not close: that would wait for ranks that wait for it.
    Calls calls = arguments[1].equals("mpi") ? new MpiCalls() : new ApiCalls();
    new Rank(calls).serve(Path.of(arguments[0]));
    calls.close();
  }

  private void serve(Path folder) throws IOException {
    try (BufferedReader cells = Files.newBufferedReader(folder.resolve("" + world.rank()));
        PrintStream answers = new PrintStream(new FileOutputStream(folder + "/answers"))) {
      String answer = "" + ProcessHandle.current().pid();
      while (true) {
        world.barrier().join();
        if (world.rank() == 0) {
          answers.println(answer);
        }
        String cell = cells.readLine();
        if (cell == null) {
          return;
        }
        String[] words = cell.split(" ");
        Shape shape = Shape.of(words[0], Integer.parseInt(words[1]), world.rank(), world.size());
        answer = measure(shape, Long.parseLong(words[2]) * 1_000_000);
      }
    }
  }

  private String measure(Shape shape, long period) {
    data.prepare(shape);
    IntConsumer call = shape.sitsOut() ? _ -> {} : calls.bind(shape, data.in, data.out);
    callsMade = 0;
    long before = threads.getTotalThreadAllocatedBytes();
    double nanos = nanosPerCall(call, shape.sent(), period);
    long allocated = threads.getTotalThreadAllocatedBytes() - before;
    data.check(shape, world.size() - 1);
    return nanos + " " + allocated / callsMade;
  }

  /** Batches double until they are long enough to count. The shorter ones warm the caches. */
  private double nanosPerCall(IntConsumer call, int sent, long period) {
    long size = world.size();
    long counted = 0;
    long spent = 0;
    batch(call, sent, size);
    while (spent < period) {
      long nanos = batch(call, sent, size);
      if (nanos < period / BATCHES) {
        size *= 2;
        counted = 0;
        spent = 0;
      } else {
        counted += size;
        spent += nanos;
      }
    }
    return (double) spent / counted;
  }

  /**
   * Returns the slowest rank's time in the calls. Every rank rewrites its buffer before each call,
   * even if it will not send, so that none waits for another's rewriting.
   */
  private long batch(IntConsumer call, int sent, long size) {
    int ranks = world.size();
    world.barrier().join();
    long start = System.nanoTime();
    long rewriting = 0;
    int root = 0;
    for (long i = 0; i < size; i++) {
      if (sent < CLOCKED) {
        data.rewrite(sent);
      } else {
        long before = System.nanoTime();
        data.rewrite(sent);
        rewriting += System.nanoTime() - before;
      }
      call.accept(root);
      if (++root == ranks) {
        root = 0;
      }
    }
    long nanos = System.nanoTime() - start - rewriting;
    callsMade += size;
    return world.allreduce(nanos, Reduction.MAX).join();
  }
}
