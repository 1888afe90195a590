package io.roundhouse.internal.cli.bench;

import com.sun.management.ThreadMXBean;
import io.roundhouse.Communicator;
import io.roundhouse.Reduction;
import io.roundhouse.Roundhouse;
import io.roundhouse.internal.schedules.Operation;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;

/** An exchange, and the ranks that time it together. */
public record Trial(Communicator world, Workload exchange) {
  public static final int STREAMED_MESSAGES = Pair.WINDOW;

  public static Trial pingPong(Roundhouse job, int bytes) {
    return new Trial(job.world(), Pair.pingPong(new Subject(job, Subject.Buffers.HEAP), bytes));
  }

  /** An iteration is {@link #STREAMED_MESSAGES} from rank 0 to rank 1, and an empty one back. */
  public static Trial stream(Roundhouse job, int bytes) {
    return new Trial(job.world(), Pair.oneWay(new Subject(job, Subject.Buffers.HEAP), bytes));
  }

  public static Trial collective(Communicator world, Operation operation, int bytes) {
    return new Trial(world, new Workloads(world, bytes / Double.BYTES).of(operation));
  }

  /** A batch starts with a barrier and takes as long as its slowest rank. */
  public double batchSeconds(long iterations) {
    world.barrier().join();
    long startNanos = System.nanoTime();
    repeat(iterations);
    return slowest((System.nanoTime() - startNanos) / 1e9);
  }

  /** What all threads of a rank's JVM allocate during a batch, on the rank where that is most. */
  double batchAllocatedBytes(long iterations) {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    world.barrier().join();
    long before = threads.getTotalThreadAllocatedBytes();
    repeat(iterations);
    double bytes = (double) (threads.getTotalThreadAllocatedBytes() - before);
    return world.allreduce(bytes, Reduction.MAX).join();
  }

  private void repeat(long iterations) {
    for (long i = 0; i < iterations; i++) {
      exchange.run();
    }
  }

  double slowest(double seconds) {
    return world.allreduce(seconds, Reduction.MAX).join();
  }

  public static double median(List<Double> values) {
    return median(values.stream().mapToDouble(Double::doubleValue).toArray());
  }

  public static double median(double[] values) {
    double[] sorted = Arrays.stream(values).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }
}
