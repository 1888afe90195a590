package io.roundhouse.examples.nas;

import io.roundhouse.Communicator;
import io.roundhouse.examples.Exchange;
import io.roundhouse.examples.nas.FftSolver.Problem;
import java.util.function.Consumer;
import picocli.CommandLine.Command;

/**
 * The FT problem of the NAS Parallel Benchmarks, with its published checksums. {@link FftSolver}
 * has the mathematics, and {@link Transform} the communication.
 */
@Command(
    name = "fft",
    description = "Solve NAS FT: 3-D Fourier transforms, with pipelined all-to-alls.")
public final class Fft extends NasCommand {
  @Override
  Solver solver(Communicator world, Exchange exchange) {
    return new FftSolver(world, exchange, problem());
  }

  /** Ranks beyond the number of planes stay idle. */
  @Override
  int run(Communicator world, Exchange exchange, Consumer<String> out) {
    var team = world.subset(world.rank() < problem().nz()).join();
    return team.map(ranks -> super.run(ranks, exchange, out)).orElse(0);
  }

  private Problem problem() {
    return switch (problemClass) {
      case S -> new Problem(64, 64, 64, 554.2683411902, 493.2597244941);
      case W -> new Problem(128, 128, 32, 550.4159734538, 523.9212247086);
      case A -> new Problem(256, 256, 128, 509.1487099959, 510.7917842803);
    };
  }
}
