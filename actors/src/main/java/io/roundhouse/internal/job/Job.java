package io.roundhouse.internal.job;

import io.roundhouse.internal.collective.CollectivePool;
import io.roundhouse.internal.collective.Run;
import io.roundhouse.internal.hca.Allocator;
import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.loop.Uninterruptibly;
import io.roundhouse.internal.membership.Agreements;
import io.roundhouse.internal.membership.MembershipActor;
import io.roundhouse.internal.messaging.Messaging;
import io.roundhouse.internal.messaging.MessagingActor;
import io.roundhouse.internal.observe.Counters;
import io.roundhouse.internal.route.RailRules;
import io.roundhouse.internal.route.Topology;
import io.roundhouse.internal.schedules.Placement;
import io.roundhouse.internal.transfer.Group;
import io.roundhouse.internal.transfer.Inbound;
import io.roundhouse.internal.transfer.Outbound;
import io.roundhouse.internal.transfer.Wanted;
import io.roundhouse.internal.transport.PortAddress;
import io.roundhouse.internal.transport.roster.Roster;
import io.roundhouse.internal.watchdog.WatchdogActor;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Notice;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A running rank, as the public API sees it: the way into the actors, and the way to end them. */
public final class Job {
  /** Is handed the job that starts in its scope, so that a test can ask what it waits for. */
  public static final ScopedValue<Consumer<Job>> ON_START = ScopedValue.newInstance();

  private static final Duration REPORTING_SWEEP = Duration.ofMillis(100);

  /** From this size, an operation is worth waking the loop's thread for. */
  private static final long LARGE_BYTES = 16 << 10;

  private static final Set<Job> OPEN = ConcurrentHashMap.newKeySet();

  private final Roster roster;
  private final Topology topology;
  private final EventLoop loop;
  private final Addresses addresses;
  private final Messaging messaging;
  private final Allocator allocator;
  private final Shutdown shutdown;
  private final Fuse fuse;
  private final JobAbort abort;
  private final AtomicReference<BitSet> failedRanks;
  private final int mostAllocated;
  private final AtomicBoolean closed = new AtomicBoolean();

  Job(Roster roster, RankActor.Parts parts, Allocator allocator, Shutdown shutdown) {
    this.roster = roster;
    this.allocator = allocator;
    this.shutdown = shutdown;
    topology = parts.topology();
    loop = parts.loops().main();
    addresses = parts.addresses();
    messaging = addresses.messaging;
    fuse = parts.fuse();
    abort = parts.abort();
    failedRanks = parts.failedRanks();
    mostAllocated = parts.settings().limits().allocatedMessage();
    OPEN.add(this);
    var unused = shutdown.ended.thenRun(() -> OPEN.remove(this));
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
    var unused = shutdown.ended.thenRun(() -> report.complete(""));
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
    return Group.world(roster.rank(), roster.size());
  }

  public Placement placement() {
    return Placement.of(roster.hostOfRank()).withRemoteMemory(roster.hasRemoteMemory());
  }

  public <T> List<T> usedRails(BiFunction<PortAddress, Counters, T> view) {
    List<RailRules.Traits> rails = topology.rules().rails();
    IntStream reserves =
        IntStream.range(0, rails.size()).filter(rail -> rails.get(rail).counters().hasCarried());
    return IntStream.concat(roster.usedRails(), reserves)
        .distinct()
        .sorted()
        .mapToObj(rail -> view.apply(roster.rail(rail), rails.get(rail).counters()))
        .toList();
  }

  /** The bytes that may be allocated for one message or object. */
  public int mostAllocated() {
    return mostAllocated;
  }

  /** The ranks that are known to have failed or closed. Do not change the set. */
  public BitSet failedRanks() {
    return Objects.requireNonNull(failedRanks.get());
  }

  /**
   * Ends the job. It returns only on the event loop, which has to send the news, or where ranks
   * share a process.
   */
  public Fault abort(int exitCode) {
    return abort(new Notice.Aborted(roster.rank(), exitCode, ""));
  }

  /** Ends the job, and leaves its processes running. */
  public void abort(Throwable cause) {
    if (!closed.get() && !fuse.isBlown()) {
      var _ = abort(new Notice.Aborted(roster.rank(), 0, cause.toString()));
    }
  }

  private Fault abort(Notice.Aborted notice) {
    tell(new MessagingActor.AbortJob(notice));
    Thread ending = abort.begin(notice);
    if (!loop.isOwner()) {
      Uninterruptibly.await(ending::join);
    }
    return notice.fault();
  }

  public void requireOpen() {
    if (closed.get()) {
      throw new IllegalStateException("This Roundhouse is closed");
    }
  }

  public void send(Outbound send) {
    long bytes = send.source().bytes();
    loop.submit(messaging.sends(), send);
    onSubmitted(bytes);
  }

  public void receive(Inbound receive) {
    long bytes = receive.sink().target.bytes();
    loop.submit(messaging.receives(), receive);
    onSubmitted(bytes);
  }

  /** For a command that starts an operation. */
  public void submit(MessagingActor.Command command) {
    loop.submit(messaging.commands(), command);
  }

  public void start(Run run) {
    loop.submit(addresses.collectives, run);
    onSubmitted(Math.max(run.plan().input().bytes(), run.plan().output().bytes()));
  }

  private void onSubmitted(long bytes) {
    if (bytes >= LARGE_BYTES) {
      loop.onLargeSubmitted();
    }
  }

  public void agree(Agreements.Motion motion) {
    loop.submit(addresses.membership, new MembershipActor.Agree(motion));
  }

  /** For a call that has taken its number and cannot start, which leaves this rank out of step. */
  public void fail(Throwable cause) {
    fuse.accept(cause);
  }

  /** Ends this rank's part in the job without a word to its peers. */
  public void fail(Fault fault) {
    tell(new MessagingActor.Abort(fault));
    fuse.blow(fault);
  }

  /**
   * Call it before the operation that makes a communicator starts. Its end settles the context's
   * fate.
   */
  public void expect(long context) {
    tell(new MessagingActor.Expect(context));
  }

  public void cancel(Wanted wanted, Fault fault) {
    tell(new MessagingActor.Cancel(wanted, fault));
  }

  public void revoke(Group group, Fault fault) {
    tell(new MessagingActor.Revoke(group, Notice.Revoke.EVERYTHING, fault));
  }

  public void onOpened(Group group) {
    tell(new MessagingActor.Open(group));
  }

  /** For a communicator that has been closed, or was expected and not made. */
  public void onClosed(long context) {
    addresses.collectives.tell(new CollectivePool.Retire(context));
  }

  /** For a command that is harmless if it comes too late. */
  public void tell(MessagingActor.Command command) {
    messaging.commands().tell(command);
  }

  /** Finishes what is pending and frees everything. An interrupt fails what is pending instead. */
  public void close() {
    if (loop.isOwner()) {
      throw new IllegalStateException(
          "close() waits for the event loop, so a callback on that loop cannot call it");
    }
    // The loop's thread gets here only while a fault is ending the rank, which waits for that
    // thread.
    if (!closed.getAndSet(true) && !loop.isOwnThread()) {
      shutdown.close();
    }
  }
}
