package io.roundhouse.examples.particles;

import io.roundhouse.Communicator;
import io.roundhouse.Reduction;
import io.roundhouse.Roundhouse;
import io.roundhouse.examples.Example;
import io.roundhouse.examples.Png;
import java.awt.Color;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The options and the main loop. Every rank runs this; {@link Strip} has the communication. */
@Command(name = "particles", description = "Stir particles, which migrate between the ranks.")
public final class Particles extends Example {
  private static final int DEFAULT_COUNT = 200_000;
  private static final int LARGEST_PICTURE = 1024;

  @Option(
      names = "--count",
      paramLabel = "N",
      description = "How many particles (default: " + DEFAULT_COUNT + ").")
  @Nullable Integer count;

  @Option(
      names = "--steps",
      paramLabel = "N",
      description =
          "The step at which to stop, counted from the very start (default: ${DEFAULT-VALUE}).")
  int steps = 200;

  @Option(
      names = "--checkpoint",
      paramLabel = "FILE",
      description = "Where rank 0 saves the final state.")
  @Nullable Path checkpoint;

  @Option(
      names = "--restart",
      paramLabel = "FILE",
      description = "A checkpoint to go on from, which rank 0 reads.")
  @Nullable Path restart;

  @Option(names = "--output", paramLabel = "PNG", description = "Where to draw the particles.")
  @Nullable Path output;

  @Override
  public Integer call() throws IOException {
    checkOptions();
    try (Roundhouse job = Roundhouse.start()) {
      Communicator world = job.world();
      Checkpoint start = start(world);
      int first = world.allreduce(start.steps(), Reduction.MAX).join();
      Strip strip = new Strip(world, start.particles().stream());
      for (int step = first; step < steps; step++) {
        strip.step(step);
      }
      List<Particle> all = strip.gather();
      if (world.rank() == 0) {
        report(new Checkpoint(steps, all));
      }
    }
    return 0;
  }

  /** This rank's share of the start. */
  private Checkpoint start(Communicator world) throws IOException {
    if (restart == null) {
      int total = Objects.requireNonNullElse(count, DEFAULT_COUNT);
      return new Checkpoint(
          0,
          IntStream.iterate(world.rank(), id -> id < total, id -> id + world.size())
              .mapToObj(id -> Particle.atStart(id, total))
              .toList());
    }
    Checkpoint saved = world.rank() == 0 ? Checkpoint.read(restart) : new Checkpoint(0, List.of());
    if (saved.steps() > steps) {
      throw refusal(
          restart
              + " is from step "
              + saved.steps()
              + ", so --steps must be at least that, not "
              + steps);
    }
    return saved;
  }

  private void report(Checkpoint end) throws IOException {
    System.out.printf(
        Locale.ROOT,
        "%d particles after %d steps, checksum %08x%n",
        end.particles().size(),
        end.steps(),
        end.checksum());
    if (checkpoint != null) {
      end.write(checkpoint);
      System.out.println("checkpoint: " + checkpoint);
    }
    if (output != null) {
      draw(end.particles(), output);
      System.out.println("picture: " + output);
    }
  }

  /**
   * A particle's colour shows how high it started. The picture has a pixel for about two particles.
   */
  private static void draw(List<Particle> particles, Path file) throws IOException {
    int side = Math.clamp((long) Math.sqrt(particles.size() / 2.0), 64, LARGEST_PICTURE);
    double[] pixels = new double[side * side];
    Arrays.fill(pixels, -1);
    for (Particle particle : particles) {
      int row = Math.min((int) (particle.y() * side), side - 1);
      pixels[row * side + Math.min((int) (particle.x() * side), side - 1)] =
          (double) particle.id() / particles.size();
    }
    Png.write(
        pixels, side, hue -> hue < 0 ? 0x202028 : Color.HSBtoRGB((float) hue, 0.7f, 0.95f), file);
  }

  private void checkOptions() {
    if (count != null && restart != null) {
      throw refusal("give --count or --restart, not both: a checkpoint has its own particles");
    }
    if (count != null) {
      requireRange("--count", count, 1, Checkpoint.MOST_PARTICLES);
    }
    requireRange("--steps", steps, 0, Integer.MAX_VALUE);
    requireOutputFile("--checkpoint", checkpoint);
    requireOutputFile("--output", output);
    if (output != null
        && Stream.of(checkpoint, restart)
            .anyMatch(
                it ->
                    it != null
                        && it.toAbsolutePath()
                            .normalize()
                            .equals(output.toAbsolutePath().normalize()))) {
      throw refusal("--output would overwrite the checkpoint " + output);
    }
  }
}
