package io.roundhouse.examples.wave;

import io.roundhouse.CartesianCommunicator;
import io.roundhouse.Roundhouse;
import io.roundhouse.examples.Exchange;
import io.roundhouse.examples.OverlapCommand;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The options and the report. Every rank runs this; {@link Block} has the communication. */
@Command(name = "wave", description = "Send a wave through a periodic cube, as chained stages.")
public final class Wave extends OverlapCommand {
  private static final int LONGEST_SIDE = 512;
  private static final int MOST_STEPS = 1_000_000;

  @Option(
      names = "--size",
      paramLabel = "CELLS",
      description = "The cube's side (default: ${DEFAULT-VALUE}).")
  int size = 96;

  @Option(
      names = "--steps",
      paramLabel = "N",
      description = "Time steps (default: ${DEFAULT-VALUE}).")
  int steps = 80;

  @Option(names = "--output", paramLabel = "PNG", description = "Where to draw the middle slice.")
  @Nullable Path output;

  @Option(
      names = "--warm-up",
      paramLabel = "N",
      description = "How many of the steps come before the clock starts (default: 0).")
  int warmUp;

  @Override
  public Integer call() throws IOException {
    checkOptions();
    Exchange exchange = exchange();
    try (Roundhouse job = Roundhouse.start();
        ExecutorService worker = Executors.newSingleThreadExecutor()) {
      boolean[] periodic = {true, true, true};
      simulate(job.world().cartesian(new int[3], periodic).join(), exchange, worker);
    }
    return 0;
  }

  private void simulate(CartesianCommunicator grid, Exchange exchange, Executor worker)
      throws IOException {
    int[] parts = grid.dimensions();
    String blocks = parts[0] + " x " + parts[1] + " x " + parts[2] + " blocks";
    int least = Stencil.REACH * Arrays.stream(parts).max().orElseThrow();
    if (size < least) {
      throw refusal(blocks + " need a side of " + least + " cells: change -n or raise --size");
    }
    Block block = new Block(grid, size, Wave::pulse);
    say(grid, "cube: " + size + " cells a side");
    say(grid, "ranks: " + grid.size() + ", as " + blocks);

    IntConsumer advance =
        count ->
            grid.barrier()
                .thenComposeAsync(_ -> block.advance(count, exchange, worker), worker)
                .thenCompose(_ -> grid.barrier())
                .join();
    advance.accept(warmUp);
    long startNanos = System.nanoTime();
    advance.accept(steps - warmUp);
    say(grid, timeSince(startNanos));
    say(grid, String.format("checksum: %016x", block.checksum().join()));

    if (output != null) {
      double[] slice = block.slice(size / 2).join();
      if (grid.rank() == 0) {
        Picture.write(slice, size, output);
        say(grid, "slice: " + output);
      }
    }
  }

  /** A bell, off centre so that the wave soon leaves by one side and comes in by the other. */
  static double pulse(double x, double y, double z) {
    double squared = (x - 0.3) * (x - 0.3) + (y - 0.4) * (y - 0.4) + (z - 0.5) * (z - 0.5);
    return StrictMath.exp(-400 * squared);
  }

  private void checkOptions() {
    requireRange("--size", size, Stencil.REACH, LONGEST_SIDE);
    requireRange("--steps", steps, 0, MOST_STEPS);
    requireRange("--warm-up", warmUp, 0, steps);
    requireOutputFile("--output", output);
  }
}
