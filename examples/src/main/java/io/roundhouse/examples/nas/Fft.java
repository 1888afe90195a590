package io.roundhouse.examples.nas;

import io.roundhouse.Communicator;
import io.roundhouse.examples.Exchange;
import io.roundhouse.examples.nas.FftSolver.Problem;
import picocli.CommandLine.Command;

/**
 * The FT problem of the NAS Parallel Benchmarks, with its published checksums. {@link FftSolver}
 * has the mathematics, and {@link PipelinedTransform} the communication.
 */
@Command(
    name = "fft",
    description = "Solve NAS FT: 3-D Fourier transforms, with pipelined all-to-alls.")
public final class Fft extends NasCommand {
  @Override
  Solver solver(Communicator world, Exchange exchange) {
    Problem problem =
        switch (problemClass) {
          case S -> new Problem(64, 64, 64, 554.2683411902, 493.2597244941);
          case W -> new Problem(128, 128, 32, 550.4159734538, 523.9212247086);
          case A -> new Problem(256, 256, 128, 509.1487099959, 510.7917842803);
        };
    return new FftSolver(world, exchange, problem);
  }
}
