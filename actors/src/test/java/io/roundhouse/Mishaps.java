package io.roundhouse;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.roundhouse.ChaosPlan.Kind;
import io.roundhouse.ChaosPlan.Mishap;
import io.roundhouse.FaultyRails.Condition;
import io.roundhouse.internal.loop.Uninterruptibly;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/** Brings about the mishaps of a plan. */
final class Mishaps implements AutoCloseable {
  private final ChaosPlan plan;
  private final FaultyRails rails;
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final Set<Integer> killed = ConcurrentHashMap.newKeySet();
  private final Map<Integer, CompletableFuture<Void>> kills = new ConcurrentHashMap<>();
  private final Queue<Mishap> injected = new ConcurrentLinkedQueue<>();

  Mishaps(ChaosPlan plan, FaultyRails rails) {
    this.plan = plan;
    this.rails = rails;
  }

  void onStep(Communicator world, int step) {
    for (Mishap mishap : plan.mishaps()) {
      if (mishap.rank() != world.rank() || mishap.step() != step) {
        continue;
      }
      if (mishap.kind() == Kind.KILL) {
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
      case KILL -> {
        killed.add(world.rank());
        RecoveryTest.die(world);
        kills.get(world.rank()).complete(null);
      }
      case PAUSE -> world.members.job().loop().execute(sleep);
      case SLOW_RECEIVER -> sleep.run();
      case BROKEN_RAIL -> cut(mishap, Condition.BROKEN);
      case SILENT_RAIL -> cut(mishap, Condition.SILENT);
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
