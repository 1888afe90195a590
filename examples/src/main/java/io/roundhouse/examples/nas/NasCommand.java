package io.roundhouse.examples.nas;

import static java.util.Locale.ROOT;

import io.roundhouse.Communicator;
import io.roundhouse.Roundhouse;
import io.roundhouse.examples.Exchange;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** What the problems share: the options, the clock and the verdict. Every rank runs this. */
abstract class NasCommand implements Callable<Integer> {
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

  @Option(names = "--blocking", description = "Wait for each exchange before computing on.")
  boolean blocking;

  @Option(
      names = "--no-exchange",
      description = "Leave out the bulk exchanges, to time the rest. The result does not verify.")
  boolean noExchange;

  @Option(
      names = "--warm-up",
      paramLabel = "N",
      description = "Untimed runs before the timed one (default: ${DEFAULT-VALUE}).")
  int warmUps;

  abstract Solver solver(Communicator world, Exchange exchange);

  @Override
  public Integer call() {
    if (warmUps < 0) {
      throw new ParameterException(
          new CommandLine(this), "--warm-up must be 0 or more, not " + warmUps);
    }
    try (Roundhouse job = Roundhouse.start()) {
      boolean speaks = job.world().rank() == 0;
      Consumer<String> out = speaks ? System.out::println : _ -> {};
      out.accept("ranks: " + job.world().size());
      out.accept("rails: " + (job.rails().isEmpty() ? "none" : job.rails()));
      int exitCode = run(job.world(), out);
      // Another rank's failure could end the job before rank 0 has said why.
      return speaks ? exitCode : 0;
    }
  }

  /** Returns the exit code. */
  int run(Communicator world, Consumer<String> out) {
    Exchange exchange = Exchange.of(blocking, noExchange);
    Solver solver = solver(world, exchange);
    out.accept("class " + problemClass + ": " + solver.problem());
    for (int run = 0; run < warmUps; run++) {
      solver.solve();
    }
    world.barrier().join();
    long startNanos = System.nanoTime();
    Answer answer = solver.solve();
    double seconds = (System.nanoTime() - startNanos) / 1e9;

    answer.lines().forEach(out);
    out.accept(String.format(ROOT, "time: %.3f s", seconds));
    if (noExchange) {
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
