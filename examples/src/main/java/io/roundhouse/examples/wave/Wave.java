package io.roundhouse.examples.wave;

import static java.util.Locale.ROOT;

import io.roundhouse.CartesianCommunicator;
import io.roundhouse.Communicator;
import io.roundhouse.Roundhouse;
import io.roundhouse.examples.Exchange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The options and the report. Every rank runs this; {@link Block} has the communication. */
@Command(name = "wave", description = "Send a wave through a periodic cube, as chained stages.")
public final class Wave implements Callable<Integer> {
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

  @Option(names = "--blocking", description = "Finish each exchange before computing.")
  boolean blocking;

  @Option(
      names = "--no-exchange",
      description = "Leave the exchanges out, to time the rest. The result is wrong.")
  boolean noExchange;

  @Option(
      names = "--warm-up",
      paramLabel = "N",
      description = "How many of the steps come before the clock starts (default: 0).")
  int warmUp;

  @Override
  public Integer call() throws IOException {
    checkOptions();
    try (Roundhouse job = Roundhouse.start();
        ExecutorService worker = Executors.newSingleThreadExecutor()) {
      simulate(job.world().cartesian(new int[3], new boolean[] {true, true, true}).join(), worker);
    }
    return 0;
  }

  private void simulate(CartesianCommunicator grid, Executor worker) throws IOException {
    int[] parts = grid.dimensions();
    String blocks = parts[0] + " x " + parts[1] + " x " + parts[2] + " blocks";
    int least = Stencil.REACH * Arrays.stream(parts).max().orElseThrow();
    if (size < least) {
      throw refusal(blocks + " need a side of " + least + " cells: change -n or raise --size");
    }
    Block block = new Block(grid, size, Wave::pulse);
    say(grid, "cube: " + size + " cells a side");
    say(grid, "ranks: " + grid.size() + ", as " + blocks);

    advance(grid, block, warmUp, worker);
    long startNanos = System.nanoTime();
    advance(grid, block, steps - warmUp, worker);
    say(grid, String.format(ROOT, "time: %.3f s", (System.nanoTime() - startNanos) / 1e9));
    say(grid, String.format("checksum: %016x", block.checksum().join()));

    if (output != null) {
      double[] slice = block.slice(size / 2).join();
      if (grid.rank() == 0) {
        Picture.write(slice, size, output);
        say(grid, "slice: " + output);
      }
    }
  }

  private void advance(Communicator grid, Block block, int count, Executor worker) {
    grid.barrier()
        .thenComposeAsync(
            _ -> block.advance(count, Exchange.of(blocking, noExchange), worker), worker)
        .thenCompose(_ -> grid.barrier())
        .join();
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
    if (blocking && noExchange) {
      throw refusal("give --blocking or --no-exchange, not both");
    }
    if (output != null
        && (Files.isDirectory(output) || !Files.isDirectory(output.resolveSibling("")))) {
      throw refusal("--output must name a file in a folder that exists, not " + output);
    }
  }

  private void requireRange(String option, int value, int least, int most) {
    if (value < least || value > most) {
      throw refusal(option + " must be from " + least + " to " + most + ", not " + value);
    }
  }

  private ParameterException refusal(String message) {
    return new ParameterException(new CommandLine(this), message);
  }

  private static void say(Communicator world, String line) {
    if (world.rank() == 0) {
      System.out.println(line);
    }
  }
}
