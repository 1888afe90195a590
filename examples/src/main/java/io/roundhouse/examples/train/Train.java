package io.roundhouse.examples.train;

import static java.util.Locale.ROOT;

import io.roundhouse.Communicator;
import io.roundhouse.Roundhouse;
import io.roundhouse.examples.Exchange;
import io.roundhouse.examples.OverlapCommand;
import io.roundhouse.examples.train.Network.Score;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The options and the main loop. Every rank runs this; {@link Network} has the communication. */
@Command(name = "train", description = "Train a small network, each rank on a share of each batch.")
public final class Train extends OverlapCommand {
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

  @Option(
      names = "--steps",
      paramLabel = "N",
      description = "Training steps (default: ${DEFAULT-VALUE}).")
  int steps = 200;

  @Option(
      names = "--warm-up",
      paramLabel = "N",
      description = "How many of the steps come before the clock starts (default: 0).")
  int warmUp;

  @Override
  public Integer call() {
    checkOptions();
    Exchange exchange = exchange();
    try (Roundhouse job = Roundhouse.start()) {
      train(job.world(), exchange);
    }
    return 0;
  }

  private void train(Communicator world, Exchange exchange) {
    Network network = new Network(world, width, layers);
    say(world, "network: " + layers + " hidden layers of " + width + " units");
    say(world, "ranks: " + world.size() + ", sharing batches of " + batch + " points");
    report(world, "before", network.test());

    learn(world, network, exchange, 0, warmUp);
    long startNanos = System.nanoTime();
    learn(world, network, exchange, warmUp, steps);
    say(world, timeSince(startNanos));
    report(world, "after " + steps + " steps", network.test());
  }

  private void learn(Communicator world, Network network, Exchange exchange, int from, int to) {
    for (int step = from; step < to; step++) {
      network.learn(step, batch, exchange);
    }
    world.barrier().join();
  }

  private static void report(Communicator world, String when, Score score) {
    double percent = 100 * score.accuracy();
    say(world, String.format(ROOT, "%s: loss %.6f, accuracy %.1f%%", when, score.loss(), percent));
  }

  private void checkOptions() {
    requireRange("--width", width, 1, 512);
    requireRange("--layers", layers, 1, 16);
    requireRange("--batch", batch, 1, 8192);
    requireRange("--steps", steps, 0, 1_000_000);
    requireRange("--warm-up", warmUp, 0, steps);
  }
}
