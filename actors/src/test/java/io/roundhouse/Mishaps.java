package io.roundhouse;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.roundhouse.ChaosPlan.Kind;
import io.roundhouse.ChaosPlan.Mishap;
import io.roundhouse.FaultyRails.Condition;
import io.roundhouse.internal.loop.Uninterruptibly;
import io.roundhouse.internal.request.Promise;
import io.roundhouse.internal.transport.TransportException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Brings about the mishaps of a plan. */
final class Mishaps implements AutoCloseable {
  private final ChaosPlan plan;
  private final FaultyRails rails;
  private final Split split;
  private final ControlRails control;
  private final Set<Integer> shortOfHeap = ConcurrentHashMap.newKeySet();
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final Set<Integer> killed = ConcurrentHashMap.newKeySet();
  private final Map<Integer, CompletableFuture<Void>> kills = new ConcurrentHashMap<>();
  private final Map<Integer, CompletableFuture<Communicator>> worlds = new ConcurrentHashMap<>();
  private final Queue<Mishap> injected = new ConcurrentLinkedQueue<>();

  Mishaps(ChaosPlan plan, FaultyRails rails, Split split, ControlRails control) {
    this.control = control;
    this.plan = plan;
    this.rails = rails;
    this.split = split;
    for (Mishap mishap : plan.mishaps().stream().filter(Mishap::refusesLinks).toList()) {
      injected.add(mishap);
      killed.add(mishap.rank());
      rails.refuseLinks(
          mishap.rank(),
          () -> {
            if (mishap.kind() == Kind.NO_DIRECT_MEMORY) {
              throw new OutOfMemoryError("Cannot reserve direct buffer memory");
            }
            throw new TransportException(
                "Too many open files", TransportException.Blame.THIS_PROCESS);
          });
    }
  }

  /** An allocation that is due to fail does so inside the actor that ends this request. */
  void onRound(Communicator world, Request<?> request) {
    if (shortOfHeap.remove(world.rank())) {
      killed.add(world.rank());
      Thread caller = Thread.currentThread();
      AtomicBoolean thrown = new AtomicBoolean();
      ((Promise<?>) request)
          .whenEnded(
              () -> {
                OutOfMemoryError full = new OutOfMemoryError("Java heap space");
                if (Thread.currentThread().equals(caller) && !world.members.job.loop.isOwner()) {
                  world.members.job.fail(full);
                } else if (!thrown.getAndSet(true)) {
                  throw full;
                }
              });
    }
  }

  private CompletableFuture<Communicator> worldOf(int rank) {
    return worlds.computeIfAbsent(rank, _ -> new CompletableFuture<>());
  }

  void onStep(Communicator world, int step) {
    worldOf(world.rank()).complete(world);
    for (Mishap mishap : plan.mishaps()) {
      if (mishap.rank() != world.rank() || mishap.step() != step || mishap.refusesLinks()) {
        continue;
      }
      if (mishap.kind() == Kind.KILL || mishap.kind() == Kind.KILL_OF_JVM) {
        kills.put(world.rank(), new CompletableFuture<>());
      }
      if (mishap.delayMicros() == 0 || mishap.kind() == Kind.SLOW_RECEIVER) {
        inject(mishap, world);
      } else {
        var _ = timer.schedule(() -> inject(mishap, world), mishap.delayMicros(), MICROSECONDS);
      }
    }
  }

  /** Keeps a rank from closing in good order just before its kill. */
  void awaitKill(int rank) {
    kills.getOrDefault(rank, CompletableFuture.completedFuture(null)).join();
  }

  boolean hasKilled(int rank) {
    return killed.contains(rank);
  }

  /** Whether the live ranks on one side of the silence outnumber all others. */
  boolean leavesMajority() {
    Set<Integer> side =
        plan.mishaps().stream()
            .filter(it -> it.kind() == Kind.PAUSE_PAST_THE_LIMIT)
            .findAny()
            .map(it -> Set.of(it.rank()))
            .orElse(plan.side());
    return IntStream.range(0, plan.ranks())
        .filter(rank -> !hasKilled(rank))
        .boxed()
        .collect(Collectors.partitioningBy(side::contains, Collectors.counting()))
        .values()
        .stream()
        .anyMatch(live -> 2 * live > plan.ranks());
  }

  boolean hasKilledAny() {
    return !killed.isEmpty();
  }

  List<Mishap> injected() {
    return List.copyOf(injected);
  }

  private void inject(Mishap mishap, Communicator world) {
    injected.add(mishap);
    Runnable sleep = () -> Uninterruptibly.await(() -> Thread.sleep(mishap.millis()));
    switch (mishap.kind()) {
      case KILL, KILL_OF_JVM -> {
        killed.addAll(plan.victimsOf(mishap));
        for (int victim : plan.victimsOf(mishap)) {
          var _ = worldOf(victim).thenAccept(RecoveryTest::die);
        }
        kills.get(world.rank()).complete(null);
      }
      case NO_HEAP -> shortOfHeap.add(world.rank());
      case PARTITION, ONE_WAY_PARTITION -> {
        split.between(plan.side(), mishap.kind() == Kind.ONE_WAY_PARTITION);
        var _ = timer.schedule(split::heal, mishap.millis(), MILLISECONDS);
      }
      case NO_DIRECT_MEMORY, NO_DESCRIPTORS ->
          throw new AssertionError("these hold from the start");
      case PAUSE, PAUSE_PAST_THE_LIMIT -> world.members.job.loop.execute(sleep);
      case SLOW_RECEIVER -> sleep.run();
      case STACK_OVERFLOW -> overflow(world);
      case DEAD_RAIL -> {
        rails.set(mishap.rail(), Condition.SILENT);
        control.kill(mishap.rail());
      }
      case BROKEN_RAIL -> cut(mishap, Condition.BROKEN);
      case SILENT_RAIL -> cut(mishap, Condition.SILENT);
    }
  }

  /** Makes the same calls with ever more stack, until they no longer overflow it. */
  private static void overflow(Communicator world) {
    Runnable calls =
        () -> {
          Request<Integer> watch = world.nextFailure(Set.of());
          try {
            var _ = watch.await(Duration.ofNanos(1000));
            var _ = world.tryProbe(world.rank(), Integer.MAX_VALUE);
          } catch (RoundhouseException revoked) {
            /* That is for the round to find. */
          }
          watch.cancel();
        };
    calls.run();
    fromTheDeep(calls);
  }

  @SuppressWarnings("InfiniteRecursion")
  private static void fromTheDeep(Runnable calls) {
    try {
      fromTheDeep(calls);
    } catch (StackOverflowError e) {
      calls.run();
    }
  }

  private void cut(Mishap mishap, Condition condition) {
    rails.set(mishap.rail(), condition);
    Runnable mend = () -> rails.set(mishap.rail(), Condition.WORKING);
    var _ = timer.schedule(mend, mishap.millis(), MILLISECONDS);
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
