package io.roundhouse.internal.cli.rank;

import com.typesafe.config.ConfigFactory;
import io.roundhouse.Buffer;
import io.roundhouse.Communicator;
import io.roundhouse.Reduction;
import io.roundhouse.Roundhouse;
import io.roundhouse.internal.cli.bench.NestedJob;
import io.roundhouse.internal.loop.Uninterruptibly;
import java.time.Duration;

/** A job of two ranks that does what most jobs do, to find the classes worth caching. */
public final class Training {
  private static final int SMALL = 2;
  private static final int MEDIUM = 128;
  private static final Duration LONGER_THAN_A_SWEEP = Duration.ofMillis(1100);
  private static final int LARGE = 1 << 17;

  /** Enough for rings to wrap and credit to come back. */
  private static final int REPEATS = 600;

  private Training() {}

  public static void run() {
    try (Roundhouse job = Roundhouse.start()) {
      exercise(job.world());
      repeatSmallCalls(job.world());
      awaitSweep(job.world());
      var tcp = ConfigFactory.parseString("roundhouse.transports = [tcp]");
      try (Roundhouse overTcp =
          NestedJob.start(job.world(), tcp.withFallback(ConfigFactory.load()))) {
        exercise(overTcp.world());
      }
    }
  }

  private static void repeatSmallCalls(Communicator world) {
    for (int i = 0; i < REPEATS; i++) {
      exchange(world, i % 2 == 0 ? SMALL : MEDIUM);
    }
  }

  /** The timers' code first runs in the middle of a job's work. */
  private static void awaitSweep(Communicator world) {
    if (world.rank() == 0) {
      Uninterruptibly.await(() -> Thread.sleep(LONGER_THAN_A_SWEEP));
    }
    world.barrier().join();
  }

  private static void exercise(Communicator world) {
    world.barrier().join();
    world.allreduce(1, Reduction.SUM).join();
    world.allreduce(1.0, Reduction.MAX).join();
    try (Communicator copy = world.duplicate().join()) {
      exchange(copy, SMALL);
      exchange(copy, LARGE);
    }
  }

  private static void exchange(Communicator world, int count) {
    Buffer mine = Buffer.of(new double[count]);
    Buffer other = Buffer.of(new double[count]);
    Buffer all = Buffer.of(new double[count * world.size()]);
    int peer = 1 - world.rank();
    var sent = world.send(mine, peer, 0);
    world.receive(other, peer, 0).join();
    sent.join();
    world.broadcast(mine, 0).join();
    world.allreduce(mine, other, Reduction.SUM).join();
    world.allgather(mine, all).join();
    world.alltoall(mine, other).join();
    // Only one rank's classes are cached, so each takes its turn as the root.
    for (int root = 0; root < world.size(); root++) {
      world.reduce(mine, other, Reduction.SUM, root).join();
      world.gather(mine, all, root).join();
      world.scatter(all, mine, root).join();
    }
  }
}
