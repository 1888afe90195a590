package io.roundhouse.internal.cli.launch;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.roundhouse.internal.transport.bootstrap.JobSecret;
import io.roundhouse.internal.transport.bootstrap.RendezvousServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;

/** Runs a job: starts its ranks, waits for them, and leaves none behind. */
public final class Launcher {
  private static final int TIMED_OUT = 124;
  private static final int INTERRUPTED = 130;
  private static final int BROKEN_PIPE = 141;

  /** How long a rank has between SIGTERM and SIGKILL. */
  private static final Duration GRACE = Duration.ofSeconds(3);

  private sealed interface Event {}

  private record Exited(RankProcess rank) implements Event {}

  private record Abandoned(int exitCode) implements Event {}

  private final JobPlan plan;
  private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
  private final Terminal terminal = new Terminal(() -> events.add(new Abandoned(BROKEN_PIPE)));
  private final List<RankProcess> ranks = new ArrayList<>();
  private final CountDownLatch ended = new CountDownLatch(1);
  private final long startNanos = System.nanoTime();

  private Launcher(JobPlan plan) {
    this.plan = plan;
  }

  /** Returns 0, or the exit code of the first rank to fail. */
  public static int run(JobPlan plan) throws InterruptedException {
    return new Launcher(plan).run();
  }

  private int run() throws InterruptedException {
    Runtime.getRuntime().addShutdownHook(new Thread(this::onSignal, "stop-ranks"));
    JobSecret secret = JobSecret.generate();
    try (RendezvousServer rendezvous = RendezvousServer.onLoopback(plan.ranks(), secret)) {
      try {
        for (int rank = 0; rank < plan.ranks(); rank++) {
          RankProcess process = new RankProcess(rank, plan, rendezvous.environment(rank), terminal);
          ranks.add(process);
          process.sendSecret(secret);
          process.onExit(exited -> events.add(new Exited(exited)));
        }
        return supervise(rendezvous);
      } finally {
        stopRanks();
      }
    } finally {
      ended.countDown();
    }
  }

  private int supervise(RendezvousServer rendezvous) throws InterruptedException {
    long timeoutNanos = plan.timeout().map(Duration::toNanos).orElse(Long.MAX_VALUE);
    int firstFailure = 0;
    for (int running = plan.ranks(); running > 0; running--) {
      switch (events.poll(timeoutNanos - (System.nanoTime() - startNanos), NANOSECONDS)) {
        case null -> {
          List<Integer> late =
              ranks.stream().filter(r -> r.process().isAlive()).map(RankProcess::rank).toList();
          stopRanks();
          terminal.report("timed out after " + timeoutNanos / 1e9 + " s; stopped ranks " + late);
          return firstFailure != 0 ? firstFailure : TIMED_OUT;
        }
        case Abandoned(int exitCode) -> {
          return exitCode;
        }
        case Exited(RankProcess rank) -> {
          if (rank.exitCode() != 0 && !plan.keepGoing()) {
            stopRanks();
            terminal.report(rank.describeFailure());
            return rank.exitCode();
          }
          rendezvous.rankExited(rank.rank());
          if (rank.exitCode() != 0) {
            rank.drainOutput();
            terminal.report(rank.describeFailure());
            firstFailure = firstFailure != 0 ? firstFailure : rank.exitCode();
          }
        }
      }
    }
    return firstFailure;
  }

  /** Ends the ranks that still run, with their children, and relays the last of all output. */
  private void stopRanks() throws InterruptedException {
    List<ProcessHandle> processes = ranks.stream().flatMap(RankProcess::family).toList();
    processes.forEach(ProcessHandle::destroy);
    long deadlineNanos = System.nanoTime() + GRACE.toNanos();
    for (RankProcess rank : ranks) {
      rank.process().waitFor(deadlineNanos - System.nanoTime(), NANOSECONDS);
    }
    processes.forEach(ProcessHandle::destroyForcibly);
    for (RankProcess rank : ranks) {
      rank.process().waitFor();
      rank.drainOutput();
    }
    ranks.clear();
  }

  /** The wait is bounded because output may be blocked. Any rank left then loses its lifeline. */
  private void onSignal() {
    events.add(new Abandoned(INTERRUPTED));
    try {
      var _ = ended.await(GRACE.multipliedBy(2).toNanos(), NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
