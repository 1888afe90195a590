package io.roundhouse.tests;

import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.Reduction;
import io.roundhouse.Roundhouse;
import io.roundhouse.testkit.LocalCluster;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.IntStream;

/**
 * An allreduce and an alltoall, as a job or, given a number of ranks, as a {@link LocalCluster}.
 */
final class ScaleDrill {
  private ScaleDrill() {}

  static void main(String[] arguments) throws IOException {
    if (arguments.length > 0) {
      LocalCluster.of(Integer.parseInt(arguments[0]))
          .withTimeout(Duration.ofMinutes(9))
          .run(ScaleDrill::run);
      return;
    }
    try (Roundhouse job = Roundhouse.start()) {
      run(job.world());
    }
  }

  private static void run(Communicator world) throws IOException {
    int size = world.size();
    int sum = world.allreduce(world.rank(), Reduction.SUM).join();
    int[] sent = IntStream.range(0, size).map(to -> size * world.rank() + to).toArray();
    int[] received = new int[size];
    world.alltoall(Buffer.of(sent), Buffer.of(received)).join();
    if (sum != size * (size - 1) / 2
        || IntStream.range(0, size)
            .anyMatch(from -> received[from] != size * from + world.rank())) {
      throw new AssertionError("rank " + world.rank() + " has wrong data");
    }
    world.barrier().join();
    if (world.rank() == 0) {
      String peak =
          Files.readAllLines(Path.of("/proc/self/status")).stream()
              .filter(line -> line.startsWith("VmHWM"))
              .findAny()
              .orElseThrow();
      System.out.printf(
          "%d ranks agree; rank 0's process has %d descriptors and %s%n",
          size, new File("/proc/self/fd").list().length, peak);
    }
    world.barrier().join();
  }
}
