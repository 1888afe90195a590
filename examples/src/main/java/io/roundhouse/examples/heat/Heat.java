package io.roundhouse.examples.heat;

import static java.util.Locale.ROOT;

import io.roundhouse.Communicator;
import io.roundhouse.Reduction;
import io.roundhouse.Roundhouse;
import io.roundhouse.examples.Exchange;
import io.roundhouse.examples.OverlapCommand;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The options and the main loop. Every rank runs this; {@link Tile} has the communication. */
@Command(name = "heat", description = "Diffuse heat across a plate, with one tile on each rank.")
public final class Heat extends OverlapCommand {
  private static final int DEFAULT_SIZE = 2048;
  private static final int REPORTS = 10;

  @Option(
      names = "--size",
      paramLabel = "CELLS",
      description = "The plate's longer side (default: that of --input, or " + DEFAULT_SIZE + ").")
  @Nullable Integer size;

  @Option(
      names = "--steps",
      paramLabel = "N",
      description = "Time steps (default: ${DEFAULT-VALUE}).")
  int steps = 1000;

  @Option(
      names = "--input",
      paramLabel = "PNG",
      description = "Starting temperatures: black or transparent is 20 degrees, white is 100.")
  @Nullable Path input;

  @Option(names = "--output", paramLabel = "PNG", description = "Where to draw the final heat map.")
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
    Plate plate = input == null ? Plate.withHotSpots(DEFAULT_SIZE) : Pictures.read(input);
    try (Roundhouse job = Roundhouse.start()) {
      simulate(job, size == null ? plate : plate.scaledTo(size), exchange);
    }
    return 0;
  }

  private void simulate(Roundhouse job, Plate plate, Exchange exchange) throws IOException {
    Communicator world = job.world();
    String cells = plate.width() + " x " + plate.height() + " cells";
    ProcessGrid grid =
        ProcessGrid.fit(world.size(), plate.width(), plate.height())
            .orElseThrow(
                () ->
                    refusal(
                        cells
                            + " cannot be cut into "
                            + world.size()
                            + " tiles: lower -n or raise --size"));
    Tile tile = new Tile(world, grid, plate);
    say(world, "plate: " + cells);
    say(world, "ranks: " + world.size() + ", as " + grid.across() + " x " + grid.down() + " tiles");
    say(world, "rails: " + (job.rails().isEmpty() ? "none" : job.rails()));

    // Neighbours connect on first use. That is start-up, so it comes before the clock.
    tile.exchangeHalos().join();
    world.barrier().join();
    long startNanos = System.nanoTime();
    int stepsPerReport = Math.max(1, steps / REPORTS);
    for (int done = 0; done < steps; ) {
      double change = tile.step(exchange);
      if (++done % stepsPerReport == 0 || done == steps) {
        double residual = world.allreduce(change, Reduction.MAX).join();
        say(world, String.format(ROOT, "step %d of %d: residual %.3e", done, steps, residual));
      }
      if (done == warmUp) {
        world.barrier().join();
        startNanos = System.nanoTime();
      }
    }
    say(world, timeSince(startNanos));
    long checksum = world.allreduce(tile.checksum(), Reduction.XOR).join();
    say(world, String.format("checksum: %016x", checksum));

    if (output != null) {
      double[] temperatures = tile.gather();
      if (world.rank() == 0) {
        Pictures.write(temperatures, plate.width(), output);
        say(world, "heat map: " + output);
      }
    }
  }

  private void checkOptions() {
    if (size != null) {
      requireRange("--size", size, 1, Plate.LONGEST_SIDE);
    }
    requireRange("--steps", steps, 0, Integer.MAX_VALUE);
    requireRange("--warm-up", warmUp, 0, steps);
    requireOutputFile("--output", output);
  }
}
