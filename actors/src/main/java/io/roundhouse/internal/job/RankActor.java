package io.roundhouse.internal.job;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import io.roundhouse.internal.collective.CollectiveActor;
import io.roundhouse.internal.collective.CollectivePool;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.hca.Hca;
import io.roundhouse.internal.hca.HcaActor;
import io.roundhouse.internal.loop.ActorSystems;
import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.loop.LoopActor;
import io.roundhouse.internal.loop.LoopRef;
import io.roundhouse.internal.membership.MembershipActor;
import io.roundhouse.internal.messaging.MessagingActor;
import io.roundhouse.internal.pipeline.CopyActor;
import io.roundhouse.internal.pipeline.PostActor;
import io.roundhouse.internal.rail.ProgressActor;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.route.Topology;
import io.roundhouse.internal.transfer.Group;
import io.roundhouse.internal.transport.Device;
import io.roundhouse.internal.transport.Port;
import io.roundhouse.internal.transport.control.ControlPlane;
import io.roundhouse.internal.watchdog.WatchdogActor;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.agrona.concurrent.SystemNanoClock;

/** The root of a rank's actors: starts, watches and stops them. Their faults blow the fuse. */
final class RankActor extends LoopActor<RankActor.Command> {

  sealed interface Command {}

  /** Stops all that use the devices but the devices' own children, and then replies. */
  record LeaveDevices(Runnable reply) implements Command {}

  /** What the actors are built from. */
  record Parts(
      Settings settings,
      Topology topology,
      List<Device> devices,
      ControlPlane control,
      Loops loops,
      Addresses addresses,
      Fuse fuse,
      JobAbort abort,
      AtomicReference<BitSet> failedRanks,
      IntFunction<String> processOf) {}

  private final ActorContext<Command> context;
  private final Parts parts;
  private final Addresses at;
  private final Consumer<Throwable> faults;
  private final CompletableFuture<List<Hca>> started;
  private final List<ActorRef<?>> deviceUsers = new ArrayList<>();
  private int running;
  private Runnable onLeft = () -> {};
  private boolean leaving;

  /** {@code started} gets the HCA actors, in the devices' order, once all actors have started. */
  static Behavior<Command> create(Parts parts, CompletableFuture<List<Hca>> started) {
    return Behaviors.setup(
        context -> {
          RankActor rank = new RankActor(context, parts, started);
          try {
            rank.spawnAll();
          } catch (RuntimeException | Error e) {
            parts.fuse.accept(e);
          }
          return rank;
        });
  }

  private RankActor(
      ActorContext<Command> context, Parts parts, CompletableFuture<List<Hca>> started) {
    super(parts.fuse);
    this.context = context;
    this.parts = parts;
    faults = parts.fuse;
    this.started = started;
    at = parts.addresses;
  }

  @Override
  public void onMessage(Command command) {
    if (command instanceof LeaveDevices(Runnable reply)) {
      leaving = true;
      onLeft = reply;
      deviceUsers.forEach(context::stop);
      if (running <= 0) {
        reply.run();
      }
    }
  }

  @Override
  protected void onChildStopped() {
    if (--running == 0) {
      onLeft.run();
    }
  }

  @Override
  protected void onStop() {
    if (!leaving) {
      faults.accept(new IllegalStateException("the actor system has stopped by itself"));
    }
  }

  private void spawnAll() {
    spawnEngine();
    List<Hca> adapters = new ArrayList<>();
    int firstRail = 0;
    for (Device device : parts.devices) {
      List<Addresses.OfRail> rails = at.rails.subList(firstRail, firstRail + device.ports().size());

      ActorRef<HcaActor.Command> hca =
          context.spawn(
              Behaviors.setup(own -> startHca(own, device, rails)),
              "hca-" + adapters.size(),
              ActorSystems.offLoops());
      context.watch(hca);
      adapters.add(
          new Hca(hca, firstRail, rails.size(), device.eventDescriptor() != Device.NO_EVENTS));
      firstRail += rails.size();
    }
    var unused = at.allStarted().thenRun(() -> started.complete(adapters));
  }

  private void spawnEngine() {
    Settings settings = parts.settings;
    Topology topology = parts.topology;
    EventLoop loop = parts.loops.main();
    ActorRef<MessagingActor.Command> messaging = at.messaging.commands();
    ControlPlane control = parts.control;
    MessagingActor.Wiring wiring =
        new MessagingActor.Wiring(
            settings,
            topology,
            at.rails.stream().map(Addresses.OfRail::context).toList(),
            at.news,
            at.observations,
            (peer, step) -> control.send(peer, step.encode(), step.descriptors()),
            parts.fuse::blow,
            parts.failedRanks::set,
            parts.abort::begin,
            loop::defer,
            SystemNanoClock.INSTANCE);
    spawn(
        at.messaging.commands(),
        "messaging",
        _ -> new MessagingActor(at.messaging, wiring, faults));
    spawn(
        at.membership,
        "membership",
        _ -> {
          MembershipActor actor =
              new MembershipActor(
                  Group.world(topology.rank(), topology.pairs().size()),
                  topology.maxFrameBytes(),
                  settings.timeouts(),
                  parts.fuse::blow,
                  messaging,
                  motion -> at.watchdog.tell(new WatchdogActor.Agreeing(motion)),
                  faults);
          actor.listen(at.news, actor::onNews);
          return actor;
        });
    spawn(
        at.watchdog,
        "watchdog",
        _ -> {
          WatchdogActor actor =
              new WatchdogActor(
                  at.watchdog,
                  topology.rank(),
                  parts.processOf(),
                  settings,
                  messaging,
                  SystemNanoClock.INSTANCE,
                  faults);
          actor.listen(at.observations, actor::onObservation);
          return actor;
        });
    CollectiveActor.Wiring collective =
        new CollectiveActor.Wiring(at.messaging.rounds(), messaging, at.collectives, loop::defer);
    spawn(
        at.collectives,
        "collectives",
        own -> new CollectivePool(own, loop, collective, settings.limits().collectives(), faults));
    for (int index = 0; index < at.progress.size(); index++) {
      EventLoop polled = parts.loops.all().get(index);
      spawn(at.progress.get(index), "progress-" + index, _ -> new ProgressActor(polled, faults));
    }
  }

  private <T> void spawn(
      LoopRef<T> address, String name, Function<ActorContext<T>, LoopActor<T>> factory) {
    deviceUsers.add(address.spawn(context, name, factory));
    running++;
  }

  private HcaActor startHca(
      ActorContext<HcaActor.Command> hca, Device device, List<Addresses.OfRail> rails) {
    Map<Port, ActorRef<RailActor.Command>> byPort = new HashMap<>();
    for (Addresses.OfRail rail : rails) {
      rail.rail().spawn(hca, "rail-" + rail.context().index(), own -> startRail(own, rail));
      byPort.put(rail.context().port(), rail.rail());
    }
    return new HcaActor(device, byPort, faults);
  }

  private RailActor startRail(ActorContext<RailActor.Command> parent, Addresses.OfRail rail) {
    CopyActor.Wiring wiring =
        new CopyActor.Wiring(
            rail.context().index(),
            parts.settings.pipeline().portWindow(),
            rail.post(),
            at.messaging.chunks(),
            slot -> rail.rail().tell(new RailActor.SlotDrained(slot)),
            rail.loop()::postpone,
            SystemNanoClock.INSTANCE);
    rail.copy().spawn(parent, "copy", _ -> new CopyActor(rail.copy(), wiring, faults));
    rail.post().spawn(parent, "post", _ -> new PostActor(rail.copy(), faults));
    return new RailActor(rail.context(), faults);
  }
}
