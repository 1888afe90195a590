package io.roundhouse.tests;

import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.RankFailedException;
import io.roundhouse.Reduction;
import io.roundhouse.Roundhouse;
import java.util.List;

/**
 * For five netlab hosts with two rails: cuts off lab1 while all only wait, most of them without
 * ever having spoken. It takes netlab's path.
 */
public final class CutOffDrill {
  private CutOffDrill() {}

  public static void main(String[] arguments) throws Exception {
    try (Roundhouse job = Roundhouse.start()) {
      Communicator world = job.world();
      if (world.rank() < 2) {
        world.send(Buffer.empty(), 1 - world.rank(), 1).join();
        world.receive(Buffer.empty(), 1 - world.rank(), 1).join();
      }
      for (String rail : world.rank() == 1 ? List.of("0", "1") : List.<String>of()) {
        new ProcessBuilder(arguments[0], "cut", "lab1", rail).inheritIO().start().waitFor();
      }
      long start = System.nanoTime();
      try {
        world.receive(Buffer.empty(), world.rank() == 1 ? 0 : 1, 0).join();
        throw new AssertionError("a message came that nobody sent");
      } catch (RankFailedException e) {
        System.out.println(
            "after " + (System.nanoTime() - start) / 1_000_000 + " ms: " + e.getMessage());
      }
      if (world.rank() != 1) {
        System.out.println(
            world.shrink().join().allreduce(1, Reduction.SUM).join() + " ranks went on");
      }
    }
  }
}
