package io.roundhouse.internal.job;

import io.roundhouse.internal.collective.CollectivePool;
import io.roundhouse.internal.collective.Run;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.hca.Allocator;
import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.loop.LoopRef;
import io.roundhouse.internal.loop.Uninterruptibly;
import io.roundhouse.internal.membership.Agreements;
import io.roundhouse.internal.membership.MembershipActor;
import io.roundhouse.internal.messaging.Messaging;
import io.roundhouse.internal.messaging.MessagingActor;
import io.roundhouse.internal.observe.Counters;
import io.roundhouse.internal.route.Topology;
import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.transfer.Group;
import io.roundhouse.internal.transfer.Inbound;
import io.roundhouse.internal.transfer.Outbound;
import io.roundhouse.internal.transfer.Outcome;
import io.roundhouse.internal.transfer.Probe;
import io.roundhouse.internal.transfer.Wanted;
import io.roundhouse.internal.transport.PortAddress;
import io.roundhouse.internal.transport.roster.Roster;
import io.roundhouse.internal.watchdog.WatchdogActor;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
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
  private final Addresses addresses;
  private final Messaging messaging;
  private final Allocator allocator;
  private final Resources resources;
  private final AtomicBoolean closed = new AtomicBoolean();
  private final CompletableFuture<Fault> terminated = new CompletableFuture<>();

  Job(
      Settings settings,
      Roster roster,
      Topology topology,
      EventLoop loop,
      Addresses addresses,
      Allocator allocator,
      Resources resources) {
    this.allocator = allocator;
    this.settings = settings;
    this.roster = roster;
    this.topology = topology;
    this.loop = loop;
    this.addresses = addresses;
    messaging = addresses.messaging;
    this.resources = resources;
    OPEN.add(this);
    if (ON_START.isBound()) {
      ON_START.get().accept(this);
    }
  }

  /** Has this process's ranks log what they wait for, for as long as given. */
  public static void reportStalls(Duration time) throws InterruptedException {
    OPEN.forEach(job -> job.addresses.watchdog.tell(new WatchdogActor.ReportAll()));
    for (long sweeps = time.dividedBy(REPORTING_SWEEP); sweeps > 0; sweeps--) {
      Thread.sleep(REPORTING_SWEEP);
      OPEN.forEach(job -> job.addresses.watchdog.tell(new WatchdogActor.Sweep()));
    }
  }

  /**
   * Yields the stall report of this rank's longest wait, which is empty if nothing waits. It does
   * not end while a callback holds the loop.
   */
  public CompletableFuture<String> stallReport() {
    CompletableFuture<String> report = new CompletableFuture<>();
    addresses.watchdog.tell(new WatchdogActor.Explain(report::complete));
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

  public void send(Outbound send, Outcome<?> outcome) {
    submit(messaging.sends(), send, outcome);
  }

  public void receive(Inbound receive, Outcome<?> outcome) {
    submit(messaging.receives(), receive, outcome);
  }

  public void probe(Probe probe, Outcome<?> outcome) {
    submit(messaging.commands(), new MessagingActor.Look(probe), outcome);
  }

  public void start(Run run) {
    submit(addresses.collectives, run, run.outcome());
  }

  public void agree(Agreements.Motion motion) {
    submit(addresses.membership, new MembershipActor.Agree(motion), motion.outcome());
  }

  public void cancel(Wanted wanted) {
    tell(new MessagingActor.Cancel(wanted));
  }

  public void revoke(Group group, Fault fault) {
    tell(new MessagingActor.Revoke(group, Notice.Revoke.EVERYTHING, fault));
  }

  public void onOpened(Group group) {
    tell(new MessagingActor.Open(group));
  }

  public void onClosed(Group group) {
    tell(new MessagingActor.Forget(group));
  }

  /** For a command that is harmless if it comes too late. */
  public void tell(MessagingActor.Command command) {
    messaging.commands().tell(command);
  }

  /** Runs an operation's first steps if the loop is free. {@link #requireOpen} comes first. */
  private <T> void submit(LoopRef<T> actor, T operation, Outcome<?> outcome) {
    loop.submit(actor, operation);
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
      tell(new MessagingActor.Abort(fault));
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
    tell(new MessagingActor.Close(done::countDown));
    return done;
  }

  private void awaitCollectives(Duration limit) throws InterruptedException {
    CountDownLatch none = new CountDownLatch(1);
    addresses.collectives.tell(new CollectivePool.WhenNonePending(none::countDown));
    var unused = none.await(limit.toNanos(), TimeUnit.NANOSECONDS);
  }
}
