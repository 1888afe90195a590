package io.roundhouse.internal.cli.launch;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.roundhouse.internal.cli.rank.RankMain;
import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.meeting.RendezvousServer;
import io.roundhouse.internal.transport.os.Signals;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** Runs a job: starts its ranks, waits for them, and leaves none behind. */
public final class Launcher {
  /** What schedulers send to warn of a job's end. The JVM keeps SIGUSR2 for itself. */
  static final List<String> PASSED_ON = List.of("USR1", "URG", "XCPU", "ALRM");

  private static final int INTERRUPTED = 130;
  private static final int BROKEN_PIPE = 141;

  /** How long the launcher may take, after its ranks' grace, to pass on their last output. */
  private static final Duration LAST_OUTPUT = Duration.ofSeconds(3);

  /** By default sshd drops connections once ten are logging in. */
  private static final int LOGINS_AT_ONCE = 8;

  private sealed interface Event {}

  private record Started() implements Event {}

  private record Exited(RankProcess rank) implements Event {}

  private record Ended(RankProcess.Outcome outcome) implements Event {}

  private record Signalled(String name) implements Event {}

  private record Abandoned(int exitCode) implements Event {}

  private final JobPlan plan;
  private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
  private final Terminal terminal = new Terminal(this::onOutputLost);
  private final List<RankProcess> ranks = new ArrayList<>();
  private final List<JobPlan.Jvm> waiting;

  private final JobSecret secret = JobSecret.generate();
  private final CountDownLatch ended = new CountDownLatch(1);
  private final long startNanos = System.nanoTime();

  private volatile @Nullable IOException writeFailure;

  private Launcher(JobPlan plan) {
    this.plan = plan;
    waiting = new ArrayList<>(plan.jvms());
  }

  /** Returns 0, the timeout's exit code, or else that of the first rank to fail. */
  public static int run(JobPlan plan) throws InterruptedException {
    Launcher launcher = new Launcher(plan);
    int exitCode = launcher.run();
    IOException failure = launcher.writeFailure;
    if (failure == null) {
      return exitCode;
    }
    launcher.terminal.report("cannot write standard output: " + failure.getMessage());
    return exitCode == 0 ? 1 : exitCode;
  }

  private int run() throws InterruptedException {
    Runtime.getRuntime().addShutdownHook(new Thread(this::onSignal, "stop-ranks"));
    PASSED_ON.forEach(name -> Signals.handle(name, () -> events.add(new Signalled(name))));
    try (RendezvousServer rendezvous =
        plan.placement().isAllOnThisHost()
            ? RendezvousServer.onLoopback(plan.placement().ranks(), secret)
            : RendezvousServer.onAllInterfaces(plan.placement().ranks(), secret)) {
      try {
        return supervise(rendezvous);
      } finally {
        stopRanks();
      }
    } finally {
      ended.countDown();
    }
  }

  /** Starts every waiting rank whose host can take another login. */
  private void startRanks(RendezvousServer rendezvous) {
    Map<String, Integer> logins = new HashMap<>();
    for (RankProcess rank : ranks) {
      if (!rank.hasStarted() && rank.process().isAlive()) {
        logins.merge(rank.host().name(), 1, Integer::sum);
      }
    }
    for (JobPlan.Jvm jvm : List.copyOf(waiting)) {
      int rank = jvm.ranks().getFirst();
      String host = plan.placement().hosts().get(rank).name();
      if (logins.getOrDefault(host, 0) < LOGINS_AT_ONCE) {
        waiting.remove(jvm);
        RankProcess process =
            new RankProcess(
                jvm,
                plan,
                rendezvous.environment(rank),
                secret,
                terminal,
                outcome -> events.add(new Ended(outcome)));
        ranks.add(process);
        logins.merge(host, process.hasStarted() ? 0 : 1, Integer::sum);
        process.onStart(() -> events.add(new Started()));
        process.onExit(exited -> events.add(new Exited(exited)));
      }
    }
  }

  private int supervise(RendezvousServer rendezvous) throws InterruptedException {
    long timeoutNanos = plan.timeout().map(Duration::toNanos).orElse(Long.MAX_VALUE);
    int firstFailure = 0;
    List<Integer> failed = new ArrayList<>();
    int unfinished = plan.jvms().size();
    while (unfinished > 0 || !events.isEmpty()) {
      startRanks(rendezvous);
      switch (events.poll(timeoutNanos - (System.nanoTime() - startNanos), NANOSECONDS)) {
        case null -> {
          List<Integer> late =
              ranks.stream()
                  .filter(r -> r.process().isAlive())
                  .flatMap(r -> r.running().stream())
                  .sorted()
                  .toList();
          ranks.forEach(RankProcess::askWhatItWaitsFor);
          Thread.sleep(RankMain.REPORTING_TIME);
          stopRanks();
          terminal.report("timed out after " + timeoutNanos / 1e9 + " s; stopped ranks " + late);
          return RankMain.TIMED_OUT;
        }
        case Abandoned(int exitCode) -> {
          return exitCode;
        }
        case Started _ -> {}
        case Signalled(String name) -> ranks.forEach(rank -> rank.signal(name));
        case Exited(RankProcess process) -> {
          unfinished--;
          // Behind what its threads have reported, which this may yet find in the pipe.
          events.add(new Ended(process.outcome(plan.keepGoing())));
        }
        case Ended(RankProcess.Outcome outcome) -> {
          if (outcome.exitCode() != 0 && (!plan.keepGoing() || outcome.wasAborted())) {
            stopRanks();
            terminal.report(outcome.report().get());
            return outcome.exitCode();
          }
          outcome.ranks().forEach(rendezvous::rankExited);
          if (outcome.exitCode() != 0) {
            terminal.report(outcome.report().get());
            firstFailure = firstFailure != 0 ? firstFailure : outcome.exitCode();
            failed.addAll(outcome.ranks());
          }
        }
      }
    }
    if (!failed.isEmpty() && failed.size() < plan.placement().ranks()) {
      stopRanks();
      terminal.report("ranks " + failed + " failed, and the others finished");
    }
    return firstFailure;
  }

  /** Ends the ranks that still run, with their children, and relays the last of all output. */
  private void stopRanks() throws InterruptedException {
    List<ProcessHandle> processes = ranks.stream().flatMap(RankProcess::family).toList();
    ranks.forEach(RankProcess::askToStop);
    long deadlineNanos = System.nanoTime() + plan.grace().toNanos();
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

  private void onOutputLost(Optional<IOException> failure) {
    writeFailure = failure.orElse(null);
    events.add(new Abandoned(failure.isPresent() ? 1 : BROKEN_PIPE));
  }

  /** The wait is bounded because output may be blocked. Any rank left then loses its lifeline. */
  private void onSignal() {
    events.add(new Abandoned(INTERRUPTED));
    try {
      var _ = ended.await(plan.grace().plus(LAST_OUTPUT).toNanos(), NANOSECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
