package io.roundhouse.examples.nas;

import static java.util.Locale.ROOT;

import io.roundhouse.Communicator;
import io.roundhouse.Roundhouse;
import io.roundhouse.examples.Exchange;
import io.roundhouse.examples.OverlapCommand;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** What the problems share: the options, the clock and the verdict. Every rank runs this. */
abstract class NasCommand extends OverlapCommand {
  private static final int MOST_WARM_UPS = 1000;

  enum ProblemClass {
    S,
    W,
    A
  }

  /** One rank's part of a problem. It can be solved many times. */
  interface Solver {
    String problem();

    Answer solve();
  }

  /** What was computed, and how far that is from the published value. */
  record Answer(List<String> lines, String published, double error, double tolerance) {}

  @Option(
      names = "--class",
      paramLabel = "S|W|A",
      description = "The problem's size, from small to large (default: ${DEFAULT-VALUE}).")
  ProblemClass problemClass = ProblemClass.S;

  @Option(
      names = "--warm-up",
      paramLabel = "N",
      description = "Untimed runs before the timed one (default: ${DEFAULT-VALUE}).")
  int warmUps;

  abstract Solver solver(Communicator world, Exchange exchange);

  @Override
  public Integer call() {
    requireRange("--warm-up", warmUps, 0, MOST_WARM_UPS);
    Exchange exchange = exchange();
    try (Roundhouse job = Roundhouse.start()) {
      boolean speaks = job.world().rank() == 0;
      Consumer<String> out = speaks ? System.out::println : _ -> {};
      out.accept("ranks: " + job.world().size());
      out.accept("rails: " + (job.rails().isEmpty() ? "none" : job.rails()));
      int exitCode = run(job.world(), exchange, out);
      // Another rank's failure could end the job before rank 0 has said why.
      return speaks ? exitCode : 0;
    }
  }

  /** Returns the exit code. */
  int run(Communicator world, Exchange exchange, Consumer<String> out) {
    Solver solver = solver(world, exchange);
    out.accept("class " + problemClass + ": " + solver.problem());
    for (int run = 0; run < warmUps; run++) {
      solver.solve();
    }
    world.barrier().join();
    long startNanos = System.nanoTime();
    Answer answer = solver.solve();
    String time = timeSince(startNanos);

    answer.lines().forEach(out);
    out.accept(time);
    if (exchange == Exchange.NONE) {
      out.accept("not verified: --no-exchange computes something else");
      return 0;
    }
    boolean verified = answer.error() <= answer.tolerance();
    out.accept("published: " + answer.published());
    out.accept(
        String.format(
            ROOT,
            "%s: the error is %.1e, and %.0e is allowed",
            verified ? "verified" : "FAILED",
            answer.error(),
            answer.tolerance()));
    return verified ? 0 : 1;
  }
}
