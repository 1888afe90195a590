package io.roundhouse.internal.transport.launcher;

import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.transport.JobSecret;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.meeting.Bootstrap;
import io.roundhouse.internal.transport.meeting.Gathering;
import io.roundhouse.internal.transport.meeting.InProcessBootstrap;
import io.roundhouse.internal.transport.meeting.Ticket;
import io.roundhouse.internal.transport.meeting.Variables;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** The ranks that a launcher has started as threads of one JVM, and how each joins the job. */
public final class JvmRanks {
  public final List<Integer> ranks;
  public final int size;

  /** Empty unless the job has no other ranks. */
  private final List<Bootstrap> wholeJob;

  private final Set<Integer> joined = ConcurrentHashMap.newKeySet();

  /** A process has one connection to PMI, which its first rank uses for all. */
  private final CompletableFuture<Ticket> pmiTicket = new CompletableFuture<>();

  public JvmRanks(List<Integer> ranks, int size) {
    this.ranks = ranks;
    this.size = size;
    wholeJob = ranks.size() == size ? Bootstraps.inProcess(size) : List.of();
  }

  /** For a task of another launcher's, if each of its tasks becomes so many ranks. */
  public static JvmRanks ofTask(Map<String, String> environment, int ranksPerTask) {
    Variables env = Bootstraps.ownOf(environment);
    KnownLauncher launcher = KnownLauncher.of(env).orElseThrow();
    long size = (long) launcher.size(env) * ranksPerTask;
    if (size > Bootstrap.MAX_RANKS) {
      throw new TransportException(
          "a job has at most %d ranks, not %d".formatted(Bootstrap.MAX_RANKS, size));
    }
    int first = launcher.rank(env) * ranksPerTask;
    return new JvmRanks(IntStream.range(first, first + ranksPerTask).boxed().toList(), (int) size);
  }

  /** As {@link Bootstraps#fromEnvironment} does for a process. */
  public Bootstrap join(int rank, Map<String, String> environment, Settings settings) {
    if (size == 1) {
      return Bootstraps.alone();
    }
    if (!wholeJob.isEmpty()) {
      if (!joined.add(rank)) {
        throw new TransportException(Gathering.joinedTwice(rank));
      }
      return wholeJob.get(rank);
    }
    Variables env = Bootstraps.ownOf(environment);
    return rank != ranks.getFirst() && Bootstraps.meetsThroughPmi(env)
        ? awaitTicket(settings.timeouts().start()).join(rank)
        : Bootstraps.meet(
            env, rank, size, settings, JobSecret::fromStandardInput, pmiTicket::complete);
  }

  /** Fails the ranks of this JVM that wait for that one to join. */
  public void onExited(int rank) {
    if (!wholeJob.isEmpty()) {
      ((InProcessBootstrap) wholeJob.get(rank)).onExited();
    } else if (rank == ranks.getFirst()) {
      pmiTicket.cancel(false);
    }
  }

  private Ticket awaitTicket(Duration timeout) {
    try {
      return pmiTicket.copy().orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS).join();
    } catch (CompletionException e) {
      throw new TransportException(
          "rank %d, which asks the launcher for this JVM, did not join the job"
              .formatted(ranks.getFirst()),
          e);
    }
  }
}
