package io.roundhouse.internal.job;

import io.roundhouse.internal.collective.CollectivePool;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.loop.LoopRef;
import io.roundhouse.internal.membership.MembershipActor;
import io.roundhouse.internal.messaging.Messaging;
import io.roundhouse.internal.operation.Run;
import io.roundhouse.internal.pipeline.CopyActor;
import io.roundhouse.internal.pipeline.PostActor;
import io.roundhouse.internal.rail.Dialler;
import io.roundhouse.internal.rail.ProgressActor;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.rail.RailContext;
import io.roundhouse.internal.route.Topology;
import io.roundhouse.internal.transport.Port;
import io.roundhouse.internal.watchdog.WatchdogActor;
import java.util.ArrayList;
import java.util.List;

/** Where a rank's actors take their messages. They are made first, so that all can know all. */
final class Addresses {
  /** The actors of one rail. */
  record OfRail(
      RailContext context,
      EventLoop loop,
      LoopRef<RailActor.Command> rail,
      LoopRef<CopyActor.Command> copy,
      LoopRef<PostActor.Command> post) {}

  final Messaging messaging;
  final LoopRef<MembershipActor.Command> membership;
  final LoopRef<WatchdogActor.Command> watchdog;
  final LoopRef<Run<?>> runs;
  final LoopRef<CollectivePool.Command> collectives;
  final List<LoopRef<ProgressActor.Command>> progress = new ArrayList<>();
  final List<OfRail> rails = new ArrayList<>();

  Addresses(Settings settings, Topology topology, List<Port> ports, Loops loops, Dialler dialler) {
    EventLoop main = loops.main();
    messaging = Messaging.on(main);
    membership = new LoopRef<>(main);
    watchdog = new LoopRef<>(main);
    runs = new LoopRef<>(main);
    collectives = new LoopRef<>(main);
    for (EventLoop loop : loops.all()) {
      progress.add(new LoopRef<>(loop));
    }
    for (Port port : ports) {
      int loopIndex = loops.indexFor(rails.size());
      EventLoop loop = loops.all().get(loopIndex);
      LoopRef<RailActor.Command> rail = new LoopRef<>(loop);
      LoopRef<CopyActor.Command> copy = new LoopRef<>(loop);
      LoopRef<PostActor.Command> post = new LoopRef<>(loop);
      RailContext context =
          new RailContext(
              rails.size(),
              topology.rank(),
              port,
              topology.pairs().size(),
              settings.messages().ringSize(),
              topology.maxFrameBytes(),
              loopIndex == 0,
              loop::isOwner,
              loop::postpone,
              dialler,
              rail,
              copy,
              post,
              progress.get(loopIndex),
              messaging.arrivals(),
              messaging.railEvents(),
              messaging.chunks());
      rails.add(new OfRail(context, loop, rail, copy, post));
    }
  }
}
