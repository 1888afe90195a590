package io.roundhouse.examples.wave;

import io.roundhouse.CartesianCommunicator;
import io.roundhouse.Roundhouse;
import io.roundhouse.examples.Exchange;
import io.roundhouse.examples.SteppingCommand;
import io.roundhouse.toolkit.Domain;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The options and the report. Every rank runs this; {@link Block} has the communication. */
@Command(name = "wave", description = "Send a wave through a periodic cube, as chained stages.")
public final class Wave extends SteppingCommand {
  private static final int LONGEST_SIDE = 512;
  private static final int MOST_STEPS = 1_000_000;

  @Option(
      names = "--size",
      paramLabel = "CELLS",
      description = "The cube's side (default: ${DEFAULT-VALUE}).")
  int size = 96;

  @Option(names = "--output", paramLabel = "PNG", description = "Where to draw the middle slice.")
  @Nullable Path output;

  public Wave() {
    super(80);
  }

  @Override
  public Integer call() throws IOException {
    requireRange("--size", size, Stencil.REACH, LONGEST_SIDE);
    requireSteps(MOST_STEPS);
    requireOutputFile("--output", output);
    Exchange exchange = exchange();
    try (Roundhouse job = Roundhouse.start();
        ExecutorService worker = Executors.newSingleThreadExecutor()) {
      simulate(divide(Block.cube(size), job.world()), exchange, worker);
    }
    return 0;
  }

  private void simulate(Domain domain, Exchange exchange, Executor worker) throws IOException {
    CartesianCommunicator grid = domain.grid();
    int[] parts = grid.dimensions();
    Block block = new Block(domain, size, Wave::pulse);
    say(grid, "cube: " + size + " cells a side");
    say(
        grid,
        "ranks: %s, as %s x %s x %s blocks".formatted(grid.size(), parts[0], parts[1], parts[2]));

    timeSteps(grid, 0, (from, to) -> block.advance(to - from, exchange, worker).join());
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
}
