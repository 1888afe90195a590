package io.roundhouse.examples.train;

import static java.util.Locale.ROOT;

import io.roundhouse.Communicator;
import io.roundhouse.Roundhouse;
import io.roundhouse.examples.Exchange;
import io.roundhouse.examples.SteppingCommand;
import io.roundhouse.examples.train.Network.Score;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The options and the main loop. Every rank runs this; {@link Network} has the communication. */
@Command(name = "train", description = "Train a small network, each rank on a share of each batch.")
public final class Train extends SteppingCommand {
  @Option(
      names = "--width",
      paramLabel = "UNITS",
      description = "The width of a hidden layer (default: ${DEFAULT-VALUE}).")
  int width = 64;

  @Option(
      names = "--layers",
      paramLabel = "N",
      description = "Hidden layers (default: ${DEFAULT-VALUE}).")
  int layers = 4;

  @Option(
      names = "--batch",
      paramLabel = "POINTS",
      description = "The points in one step, over all ranks (default: ${DEFAULT-VALUE}).")
  int batch = 256;

  public Train() {
    super(200);
  }

  @Override
  public Integer call() {
    requireRange("--width", width, 1, 512);
    requireRange("--layers", layers, 1, 16);
    requireRange("--batch", batch, 1, 8192);
    requireSteps(1_000_000);
    Exchange exchange = exchange();
    try (Roundhouse job = Roundhouse.start()) {
      train(job.world(), exchange);
    }
    return 0;
  }

  private void train(Communicator world, Exchange exchange) {
    Network network = new Network(world, width, layers, exchange);
    say(world, "network: " + layers + " hidden layers of " + width + " units");
    say(world, "ranks: " + world.size() + ", sharing batches of " + batch + " points");
    report(world, "before", network.test());

    timeSteps(
        world,
        0,
        (from, to) -> IntStream.range(from, to).forEach(step -> network.learn(step, batch)));
    report(world, "after " + steps + " steps", network.test());
  }

  private static void report(Communicator world, String when, Score score) {
    double percent = 100 * score.accuracy();
    say(world, String.format(ROOT, "%s: loss %.6f, accuracy %.1f%%", when, score.loss(), percent));
  }
}
