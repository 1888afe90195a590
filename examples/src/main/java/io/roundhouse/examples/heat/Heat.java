package io.roundhouse.examples.heat;

import static java.util.Locale.ROOT;

import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.HaloPlan;
import io.roundhouse.Reduction;
import io.roundhouse.Request;
import io.roundhouse.Roundhouse;
import io.roundhouse.examples.Exchange;
import io.roundhouse.examples.SteppingCommand;
import io.roundhouse.toolkit.Domain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The options and the main loop. Every rank runs this; {@link Tile} has the communication. */
@Command(name = "heat", description = "Diffuse heat across a plate, with one tile on each rank.")
public final class Heat extends SteppingCommand {
  private static final int DEFAULT_SIZE = 2048;
  private static final int REPORTS = 10;
  private static final Pattern SAVED = Pattern.compile("step-([1-9]\\d{0,8})\\.npy");

  @Option(
      names = "--size",
      paramLabel = "CELLS",
      description = "The plate's longer side (default: that of --input, or " + DEFAULT_SIZE + ").")
  @Nullable Integer size;

  @Option(
      names = "--input",
      paramLabel = "PNG",
      description = "Starting temperatures: black or transparent is 20 degrees, white is 100.")
  @Nullable Path input;

  @Option(names = "--output", paramLabel = "PNG", description = "Where to draw the final heat map.")
  @Nullable Path output;

  @Option(names = "--checkpoint", paramLabel = "FOLDER", description = "Where to save step-N.npy.")
  @Nullable Path checkpoints;

  @Option(names = "--resume", description = "Go on from the latest file in that folder.")
  boolean resume;

  private Request<Void> saving = Request.all(List.of());

  public Heat() {
    super(1000);
  }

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
    Domain domain = divide(Domain.shape(plate.height(), plate.width()).ghosts(1), world);
    int[] tiles = domain.grid().dimensions();
    Tile tile = new Tile(domain, plate);
    say(world, "plate: " + plate.width() + " x " + plate.height() + " cells");
    say(world, "ranks: " + world.size() + ", as " + tiles[1] + " x " + tiles[0] + " tiles");
    say(world, "rails: " + (job.rails().isEmpty() ? "none" : job.rails()));

    int done = world.allreduce(world.rank() == 0 ? latestSavedStep() : 0, Reduction.MAX).join();
    if (done > 0 && (!resume || done > steps)) {
      throw refusal(fileOf(done) + " exists: use --resume with enough --steps, or a new folder");
    } else if (done > 0) {
      domain.read(fileOf(done), Buffer.of(tile.cells)).join();
      say(world, "resumed: " + fileOf(done));
    }

    // Neighbours connect on first use. That is start-up, so it comes before the clock.
    domain.exchange(Buffer.of(tile.cells), HaloPlan.Stencil.STAR).join();
    timeSteps(world, done, (from, to) -> advance(domain, tile, exchange, from, to));
    saving.join();
    say(world, String.format("checksum: %016x", tile.checksum(plate.width())));

    if (output != null) {
      double[] temperatures = new double[world.rank() == 0 ? plate.width() * plate.height() : 0];
      domain.gather(Buffer.of(tile.cells), Buffer.of(temperatures), 0).join();
      if (world.rank() == 0) {
        Pictures.write(temperatures, plate.width(), output);
        say(world, "heat map: " + output);
      }
    }
  }

  private void advance(Domain domain, Tile tile, Exchange exchange, int from, int to) {
    for (int step = from; step < to; ) {
      double change = tile.step(exchange);
      if (++step % Math.max(1, steps / REPORTS) == 0 || step == steps) {
        double residual = domain.grid().allreduce(change, Reduction.MAX).join();
        say(
            domain.grid(),
            String.format(ROOT, "step %d of %d: residual %.3e", step, steps, residual));
        if (checkpoints != null) {
          saving.join();
          saving = domain.write(fileOf(step), Buffer.of(tile.cells.clone()));
        }
      }
    }
  }

  private int latestSavedStep() throws IOException {
    if (checkpoints == null) {
      return 0;
    }
    try (Stream<Path> files = Files.list(Files.createDirectories(checkpoints))) {
      return files
          .map(file -> SAVED.matcher(file.getFileName().toString()))
          .filter(Matcher::matches)
          .mapToInt(name -> Integer.parseInt(name.group(1)))
          .max()
          .orElse(0);
    }
  }

  private Path fileOf(int step) {
    return Objects.requireNonNull(checkpoints).resolve("step-" + step + ".npy");
  }

  private void checkOptions() {
    if (size != null) {
      requireRange("--size", size, 1, Plate.LONGEST_SIDE);
    }
    if (checkpoints == null ? resume : Files.isRegularFile(checkpoints)) {
      throw refusal("--checkpoint must name a folder for the saved steps");
    }
    requireSteps(Integer.MAX_VALUE);
    requireOutputFile("--output", output);
  }
}
