package io.roundhouse.internal.job;

import akka.actor.typed.ActorRef;
import io.roundhouse.internal.collective.CollectivePool;
import io.roundhouse.internal.collective.Run;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.loop.Uninterruptibly;
import io.roundhouse.internal.matching.Group;
import io.roundhouse.internal.matching.MatchingActor;
import io.roundhouse.internal.matching.Outcome;
import io.roundhouse.internal.matching.Topology;
import io.roundhouse.internal.observe.Counters;
import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.transport.PortAddress;
import io.roundhouse.internal.wire.Fault;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** A running rank, as the public API sees it: the way into the actors, and the way to end them. */
public final class Job {
  /** Is handed the job that starts in its scope, so that a test can ask what it waits for. */
  public static final ScopedValue<Consumer<Job>> ON_START = ScopedValue.newInstance();

  private static final Duration ABORT_PATIENCE = Duration.ofSeconds(5);
  private static final String CLOSED = "this Roundhouse is closed";

  private static final Duration REPORTING_SWEEP = Duration.ofMillis(100);
  private static final Set<Job> OPEN = ConcurrentHashMap.newKeySet();

  private final Settings settings;
  private final Roster roster;
  private final Topology topology;
  private final EventLoop loop;
  private final ActorRef<MatchingActor.Command> matching;
  private final CollectivePool collectives;
  private final Allocator allocator;
  private final Resources resources;
  private final AtomicBoolean closed = new AtomicBoolean();
  private final CompletableFuture<Fault> terminated = new CompletableFuture<>();

  Job(
      Settings settings,
      Roster roster,
      Topology topology,
      EventLoop loop,
      RankActor.Entrances entrances,
      Allocator allocator,
      Resources resources) {
    this.allocator = allocator;
    this.settings = settings;
    this.roster = roster;
    this.topology = topology;
    this.loop = loop;
    this.matching = entrances.matching();
    this.collectives = entrances.collectives();
    this.resources = resources;
    OPEN.add(this);
    if (ON_START.isBound()) {
      ON_START.get().accept(this);
    }
  }

  /** Has this process's ranks log what they wait for, for as long as given. */
  public static void reportStalls(Duration time) throws InterruptedException {
    OPEN.forEach(job -> job.tell(new MatchingActor.ReportAll()));
    for (long sweeps = time.dividedBy(REPORTING_SWEEP); sweeps > 0; sweeps--) {
      Thread.sleep(REPORTING_SWEEP);
      OPEN.forEach(job -> job.tell(new MatchingActor.Sweep()));
    }
  }

  /**
   * Yields the stall report of this rank's longest wait, which is empty if nothing waits. It does
   * not end while a callback holds the loop.
   */
  public CompletableFuture<String> stallReport() {
    CompletableFuture<String> report = new CompletableFuture<>();
    tell(new MatchingActor.Explain(report::complete));
    var unused = terminated.thenRun(() -> report.complete(""));
    return report;
  }

  public EventLoop loop() {
    return loop;
  }

  public Allocator allocator() {
    return allocator;
  }

  public long firstSequence() {
    return topology.firstSequence();
  }

  public Group world() {
    return Group.world(roster.rank(), roster.cards().size());
  }

  public Placement placement() {
    return Placement.of(roster.hostOfRank()).withRemoteMemory(roster.hasRemoteMemory());
  }

  public <T> List<T> usedRails(BiFunction<PortAddress, Counters, T> view) {
    return roster
        .usedRails()
        .mapToObj(
            rail -> view.apply(roster.rail(rail), topology.rules().rails().get(rail).counters()))
        .toList();
  }

  public void requireOpen() {
    if (closed.get()) {
      throw new IllegalStateException("This Roundhouse is closed");
    }
  }

  /**
   * Starts a point-to-point operation, and runs its first steps if the loop is free. Call {@link
   * #requireOpen} first.
   */
  public void submit(MatchingActor.Command command, Outcome<?> outcome) {
    boolean borrowed = loop.tryBorrow();
    try {
      matching.tell(command);
    } finally {
      afterSubmit(borrowed, outcome);
    }
  }

  /** Starts a collective, likewise. */
  public void submit(Run run) {
    run.group().history().add(run.sequence(), run.plan().call());
    if (collectives.pending() >= settings.limits().collectives()) {
      refuse(run);
      return;
    }
    boolean borrowed = loop.tryBorrow();
    try {
      collectives.start(run);
    } finally {
      afterSubmit(borrowed, run.outcome());
    }
  }

  /** The call keeps its number, so that the ranks stay in step. */
  private void refuse(Run run) {
    Fault fault =
        Fault.of(
            Fault.Kind.OTHER,
            "rank %d has %d collectives pending already (roundhouse.limits.collectives)"
                .formatted(roster.rank(), settings.limits().collectives()));
    tell(new MatchingActor.Revoke(run.group(), run.sequence(), fault));
    run.outcome().fail(fault, run.toString());
  }

  /** For a command that is harmless if it comes too late. */
  public void tell(MatchingActor.Command command) {
    matching.tell(command);
  }

  private void afterSubmit(boolean borrowed, Outcome<?> outcome) {
    if (borrowed) {
      loop.giveBack();
    }
    if (closed.get()) {
      // It raced with close(), so its message may find no actor.
      var unused = terminated.thenAccept(fault -> outcome.fail(fault, "an operation"));
    }
  }

  /** Finishes what is pending and frees everything. An interrupt fails what is pending instead. */
  public void close() {
    if (loop.isOwner()) {
      throw new IllegalStateException(
          "close() waits for the event loop, so a callback on that loop cannot call it");
    }
    if (closed.getAndSet(true)) {
      return;
    }
    Fault fault = Fault.of(Fault.Kind.OTHER, CLOSED);
    try {
      awaitCollectives(settings.timeouts().close());
      takeLeave().await();
    } catch (InterruptedException e) {
      matching.tell(new MatchingActor.Abort(fault));
      CountDownLatch aborted = takeLeave();
      Uninterruptibly.await(() -> aborted.await(ABORT_PATIENCE.toNanos(), TimeUnit.NANOSECONDS));
      Thread.currentThread().interrupt();
    } finally {
      // Their transfers have all ended by now, and they are about to.
      Uninterruptibly.await(() -> awaitCollectives(ABORT_PATIENCE));
      boolean interrupted = Thread.interrupted();
      OPEN.remove(this);
      resources.close();
      terminated.complete(fault);
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private CountDownLatch takeLeave() {
    CountDownLatch done = new CountDownLatch(1);
    matching.tell(new MatchingActor.Close(done::countDown));
    return done;
  }

  private void awaitCollectives(Duration limit) throws InterruptedException {
    long start = System.nanoTime();
    while (collectives.pending() > 0 && System.nanoTime() - start < limit.toNanos()) {
      Thread.sleep(1);
    }
  }
}
