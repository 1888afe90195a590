package io.roundhouse.examples.nas;

import io.roundhouse.Communicator;
import io.roundhouse.examples.Exchange;
import io.roundhouse.examples.nas.CgSolver.Problem;
import picocli.CommandLine.Command;

/**
 * The CG problem of the NAS Parallel Benchmarks, with its published eigenvalues. {@link CgSolver}
 * has the mathematics, and {@link DistributedMatrix} the overlapped product.
 */
@Command(
    name = "cg",
    description = "Solve NAS CG: conjugate gradients on a distributed sparse matrix.")
public final class Cg extends NasCommand {
  @Override
  Solver solver(Communicator world, Exchange exchange) {
    Problem problem =
        switch (problemClass) {
          case S -> new Problem(1400, 7, 10, 8.5971775078648);
          case W -> new Problem(7000, 8, 12, 10.362595087124);
          case A -> new Problem(14000, 11, 20, 17.130235054029);
        };
    return new CgSolver(world, exchange, problem);
  }
}
