package io.roundhouse.internal.job;

import io.roundhouse.internal.collective.CollectivePool;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.hca.Hca;
import io.roundhouse.internal.hca.HcaActor;
import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.membership.MembershipActor;
import io.roundhouse.internal.messaging.LinkActor;
import io.roundhouse.internal.watchdog.WatchdogActor;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A rank's periodic messages, on a thread that neither a slow callback nor a full heap stops. */
final class RankTimer {
  private static final long TICK_NANOS = Duration.ofMillis(200).toNanos();
  private static final Duration SWEEP = Duration.ofSeconds(1);

  private final RankActor.Parts parts;
  private final List<Hca> withEvents;
  private final boolean usesNetwork;
  private final long sweepNanos;
  private volatile boolean stopped;
  private volatile @Nullable Thread thread;

  RankTimer(RankActor.Parts parts, List<Hca> adapters) {
    this.parts = parts;
    usesNetwork = parts.roster().usesNetwork();
    withEvents = adapters.stream().filter(Hca::hasEvents).toList();
    Settings.Timeouts timeouts = parts.wiring().settings().timeouts();
    Duration shortest =
        Collections.min(
            List.of(timeouts.stallReport(), timeouts.operation().orElse(timeouts.stallReport())));
    sweepNanos = Collections.min(List.of(SWEEP, shortest.dividedBy(2))).toNanos();
  }

  /** If the fuse blows, the thread runs {@code onBlown} and ends. */
  void start(Runnable onBlown) {
    Thread timer = RankSystem.threads("timer", parts.roster().rank()).newThread(() -> run(onBlown));
    thread = timer;
    timer.start();
  }

  void stop() {
    stopped = true;
    LockSupport.unpark(thread);
  }

  private void run(Runnable onBlown) {
    Fuse fuse = parts.fuse();
    fuse.wakeWhenBlown(Thread.currentThread());
    long nextTick = System.nanoTime() + TICK_NANOS;
    long nextSweep = System.nanoTime() + sweepNanos;
    while (!stopped && !fuse.isBlown()) {
      try {
        long now = System.nanoTime();
        boolean sweeps = now - nextSweep >= 0;
        if (sweeps || now - nextTick >= 0) {
          tick(sweeps);
          nextTick = now + TICK_NANOS;
        }
        if (sweeps) {
          sweep(now);
          nextSweep = now + sweepNanos;
        }
        LockSupport.parkNanos(Math.min(nextTick - now, nextSweep - now));
      } catch (OutOfMemoryError e) {
        // Only a periodic message is lost, and the application may free the heap again.
        LockSupport.parkNanos(TICK_NANOS);
      } catch (RuntimeException | Error e) {
        fuse.accept(e);
      }
    }
    if (!stopped) {
      fuse.awaitRoom();
      Resources.despiteFullHeap(onBlown);
    }
  }

  private void tick(boolean sweeps) {
    EventLoop loop = parts.loops().main();
    loop.reportSlowCallback(parts.wiring().settings().progress().slowCallback().toNanos());
    for (Hca hca : withEvents) {
      hca.actor().tell(HcaActor.ReadEvents.INSTANCE);
    }
    // Within a host no rail falls silent, and the rest can wait for a sweep.
    if (usesNetwork || sweeps) {
      parts.addresses().messaging.links().tell(new LinkActor.Tick());
    }
  }

  private void sweep(long now) {
    Addresses at = parts.addresses();
    at.membership.tell(new MembershipActor.Sweep(now));
    at.watchdog.tell(new WatchdogActor.Sweep());
    at.collectives.tell(new CollectivePool.Trim());
  }
}
