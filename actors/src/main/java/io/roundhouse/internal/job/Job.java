package io.roundhouse.internal.job;

import io.roundhouse.internal.hca.Allocator;
import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.loop.LoopRef;
import io.roundhouse.internal.loop.Uninterruptibly;
import io.roundhouse.internal.membership.Agreements;
import io.roundhouse.internal.membership.MembershipActor;
import io.roundhouse.internal.messaging.LinkActor;
import io.roundhouse.internal.messaging.Messaging;
import io.roundhouse.internal.messaging.MessagingActor;
import io.roundhouse.internal.messaging.Sender;
import io.roundhouse.internal.messaging.Traffic;
import io.roundhouse.internal.observe.Counters;
import io.roundhouse.internal.operation.Context;
import io.roundhouse.internal.operation.Group;
import io.roundhouse.internal.operation.Run;
import io.roundhouse.internal.operation.Transfer;
import io.roundhouse.internal.request.Requests;
import io.roundhouse.internal.request.TimeLimit;
import io.roundhouse.internal.route.RailRules;
import io.roundhouse.internal.route.Topology;
import io.roundhouse.internal.schedules.Placement;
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
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A running rank, as the public API sees it: the way into the actors, and the way to end them. */
public final class Job {
  /** Is handed the job that starts in its scope, so that a test can ask what it waits for. */
  public static final ScopedValue<Consumer<Job>> ON_START = ScopedValue.newInstance();

  private static final Duration REPORTING_SWEEP = Duration.ofMillis(100);

  private static final int SWEEPS_BEFORE_REPORTS = 5;
  private static final Set<Job> OPEN = ConcurrentHashMap.newKeySet();

  public final EventLoop loop;
  public final Requests requests;
  public final LoopRef<Run<?>> runs;
  public final LoopRef<Transfer<?>> transfers;

  /** Only for a thread that has entered the loop. */
  public final Sender sender;

  /** The same on all ranks. */
  public final boolean canHaveBoards;

  private final Traffic traffic;
  private final Roster roster;
  private final Topology topology;
  private final Addresses addresses;
  private final Messaging messaging;
  private final Allocator allocator;
  private final Shutdown shutdown;
  private final Fuse fuse;
  private final JobAbort abort;
  private final int mostAllocated;
  private final AtomicBoolean closed = new AtomicBoolean();

  Job(RankActor.Parts parts, JobAbort abort, Allocator allocator, Shutdown shutdown) {
    this.abort = abort;
    this.allocator = allocator;
    this.shutdown = shutdown;
    topology = parts.wiring().topology();
    loop = parts.loops().main();
    addresses = parts.addresses();
    messaging = addresses.messaging;
    fuse = parts.fuse();
    roster = parts.roster();
    canHaveBoards = roster.sharesMemoryWithinHosts();
    requests = parts.wiring().requests();
    traffic = parts.traffic();
    sender = traffic.sender;
    runs = addresses.runs;
    transfers = messaging.transfers();
    mostAllocated = parts.wiring().settings().limits().allocatedMessage();
    OPEN.add(this);
    var unused = shutdown.ended.thenRun(() -> OPEN.remove(this));
    if (ON_START.isBound()) {
      ON_START.get().accept(this);
    }
  }

  /**
   * Has this process's ranks log what they wait for now, unless it ends soon. It takes as long as
   * given.
   */
  public static void reportStalls(Duration time) throws InterruptedException {
    for (long sweep = 0; sweep < time.dividedBy(REPORTING_SWEEP); sweep++) {
      for (Job job : OPEN) {
        if (sweep == SWEEPS_BEFORE_REPORTS) {
          job.addresses.watchdog.tell(
              new WatchdogActor.ReportAll(
                  System.nanoTime() - REPORTING_SWEEP.toNanos() * (sweep - 1)));
        }
        job.addresses.watchdog.tell(new WatchdogActor.Sweep());
      }
      Thread.sleep(REPORTING_SWEEP);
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

  public Allocator allocator() {
    return allocator;
  }

  public long firstSequence() {
    return topology.firstSequence();
  }

  public Context world() {
    return traffic.world;
  }

  public Placement placement() {
    return placementOf(roster);
  }

  public static Placement placementOf(Roster roster) {
    return Placement.of(roster.hostOfRank())
        .inJvms(roster.jvmOfRank())
        .withRemoteMemory(roster.hasRemoteMemory());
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
    messaging.links().tell(new LinkActor.JobEnded(notice, true));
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

  public boolean isClosed() {
    return closed.get();
  }

  public void expire(Agreements.Motion motion, TimeLimit limit) {
    addresses.membership.tell(new MembershipActor.TimeOut(motion, limit));
  }

  public void agree(Agreements.Motion motion) {
    loop.submit(addresses.membership, new MembershipActor.Agree(motion), 0);
  }

  /** For a call that has taken its number and cannot start, which leaves this rank out of step. */
  public void fail(Throwable cause) {
    fuse.accept(cause);
  }

  /** Ends this rank's part in the job without a word to its peers. */
  public void fail(Fault fault) {
    messaging.links().tell(new LinkActor.Abort(fault));
    fuse.blow(fault);
  }

  /**
   * Call it before the operation that makes a communicator starts. Its end settles the context's
   * fate.
   */
  public Context expect(Group callers) {
    Context context = traffic.newContext(callers);
    messaging.commands().tell(new MessagingActor.Expect(context));
    return context;
  }

  public void revoke(Context context, String reason) {
    messaging
        .commands()
        .tell(
            new MessagingActor.Revoke(
                context, Notice.Revoke.EVERYTHING, Fault.of(Fault.Kind.REVOKED, reason)));
  }

  /** For a communicator that has been closed, or was expected and not made. */
  public void close(Context context) {
    messaging.commands().tell(new MessagingActor.Close(context));
  }

  public boolean hasEnded() {
    return shutdown.ended.isDone();
  }

  /** Returns at once unless the job has been closed. */
  public void awaitLateSends() {
    if (closed.get()) {
      shutdown.ended.join();
    }
  }

  /** Does to the job what the end of its process would, for a rank that shares its JVM. */
  public void vanish() {
    if (!hasEnded()) {
      shutdown.vanish();
    }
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
      if (!fuse.isBlown()) {
        requests.logUnseen(roster.rank());
      }
    }
  }
}
