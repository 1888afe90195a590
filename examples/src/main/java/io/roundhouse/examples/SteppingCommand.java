package io.roundhouse.examples;

import io.roundhouse.Communicator;
import java.util.function.BiConsumer;
import picocli.CommandLine.Option;

/** The command line of an example that times a loop of steps. */
public abstract class SteppingCommand extends OverlapCommand {
  @Option(names = "--steps", paramLabel = "N", description = "Steps (default: ${DEFAULT-VALUE}).")
  protected int steps;

  @Option(
      names = "--warm-up",
      paramLabel = "N",
      description = "How many of the steps come before the clock starts (default: 0).")
  protected int warmUp;

  protected SteppingCommand(int usualSteps) {
    steps = usualSteps;
  }

  /** Runs the steps from {@code first} on, in two ranges, and reports the time of the second. */
  protected final void timeSteps(
      Communicator world, int first, BiConsumer<Integer, Integer> range) {
    range.accept(first, Math.max(first, warmUp));
    world.barrier().join();
    long startNanos = System.nanoTime();
    range.accept(Math.max(first, warmUp), steps);
    world.barrier().join();
    say(world, timeSince(startNanos));
  }

  /** Refuses more steps than these, or a warm-up that is longer than the run. */
  protected final void requireSteps(int most) {
    requireRange("--steps", steps, 0, most);
    requireRange("--warm-up", warmUp, 0, steps);
  }
}
