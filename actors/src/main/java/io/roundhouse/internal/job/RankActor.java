package io.roundhouse.internal.job;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import io.roundhouse.internal.board.BoardWatch;
import io.roundhouse.internal.collective.CollectivePool;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.hca.Hca;
import io.roundhouse.internal.hca.HcaActor;
import io.roundhouse.internal.loop.ActorSystems;
import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.loop.LoopActor;
import io.roundhouse.internal.loop.LoopRef;
import io.roundhouse.internal.membership.MembershipActor;
import io.roundhouse.internal.messaging.BulkActor;
import io.roundhouse.internal.messaging.LinkActor;
import io.roundhouse.internal.messaging.Messaging;
import io.roundhouse.internal.messaging.MessagingActor;
import io.roundhouse.internal.messaging.RelayActor;
import io.roundhouse.internal.messaging.Traffic;
import io.roundhouse.internal.pipeline.CopyActor;
import io.roundhouse.internal.pipeline.PortWindow;
import io.roundhouse.internal.pipeline.PostActor;
import io.roundhouse.internal.rail.ProgressActor;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.transport.Device;
import io.roundhouse.internal.transport.Port;
import io.roundhouse.internal.transport.roster.Roster;
import io.roundhouse.internal.watchdog.WatchdogActor;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.agrona.concurrent.SystemNanoClock;

/** The root of a rank's actors: starts, watches and stops them. Their faults blow the fuse. */
final class RankActor extends LoopActor<RankActor.Command> {

  sealed interface Command {}

  /** Stops all that use the devices but the devices' own children, and then replies. */
  record LeaveDevices(Runnable reply) implements Command {}

  /** What the actors are built from. */
  record Parts(
      Traffic.Wiring wiring,
      Traffic traffic,
      Roster roster,
      List<Device> devices,
      Loops loops,
      Addresses addresses,
      Fuse fuse) {}

  private final ActorContext<Command> context;
  private final Parts parts;
  private final Addresses at;
  private final Fuse fuse;
  private final CompletableFuture<List<Hca>> started;
  private final List<ActorRef<?>> deviceUsers = new ArrayList<>();
  private final List<LoopRef<?>> starting = new ArrayList<>();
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
    fuse = parts.fuse;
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
      fuse.accept(new IllegalStateException("the actor system has stopped by itself"));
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
    at.rails.forEach(rail -> starting.addAll(List.of(rail.rail(), rail.copy(), rail.post())));
    var unused =
        CompletableFuture.allOf(
                starting.stream().map(LoopRef::started).toArray(CompletableFuture<?>[]::new))
            .thenRun(() -> started.complete(adapters));
  }

  private void spawnEngine() {
    Settings settings = parts.wiring.settings();
    Messaging to = at.messaging;
    spawn(to.commands(), "messaging", _ -> new MessagingActor(parts.traffic, fuse));
    spawn(to.links(), "links", _ -> new LinkActor(parts.traffic, fuse));
    spawn(to.chunks(), "bulk", _ -> new BulkActor(parts.traffic, fuse));
    spawn(to.relays(), "relays", _ -> new RelayActor(RelayActor.Wiring.of(to, parts.wiring), fuse));
    spawn(at.membership, "membership", _ -> new MembershipActor(to, parts.wiring, fuse));
    spawn(
        at.watchdog,
        "watchdog",
        _ -> {
          WatchdogActor actor =
              new WatchdogActor(
                  at.watchdog,
                  parts.roster.rank(),
                  parts.roster::describeProcess,
                  settings,
                  to.commands(),
                  to.links(),
                  to.relays(),
                  SystemNanoClock.INSTANCE,
                  fuse);
          actor.listen(to.watchdog(), actor::onObservation);
          return actor;
        });
    spawn(
        at.collectives,
        "collectives",
        own ->
            new CollectivePool(
                own, parts.loops.main(), at.runs, to, settings.limits().collectives(), fuse));
    for (int index = 0; index < at.progress.size(); index++) {
      EventLoop polled = parts.loops.all().get(index);
      BoardWatch boards = index == 0 ? parts.traffic.boardWatch : new BoardWatch();
      spawn(
          at.progress.get(index),
          "progress-" + index,
          _ -> new ProgressActor(polled, boards, fuse));
    }
  }

  private <T> void spawn(
      LoopRef<T> address, String name, Function<ActorContext<T>, LoopActor<T>> factory) {
    deviceUsers.add(address.spawn(context, name, factory));
    starting.add(address);
    running++;
  }

  private HcaActor startHca(
      ActorContext<HcaActor.Command> hca, Device device, List<Addresses.OfRail> rails) {
    Map<Port, ActorRef<RailActor.Command>> byPort = new HashMap<>();
    for (Addresses.OfRail rail : rails) {
      rail.rail().spawn(hca, "rail-" + rail.context().index(), own -> startRail(own, rail));
      byPort.put(rail.context().port(), rail.rail());
    }
    return new HcaActor(device, byPort, fuse);
  }

  private RailActor startRail(ActorContext<RailActor.Command> parent, Addresses.OfRail rail) {
    CopyActor.Wiring wiring =
        new CopyActor.Wiring(
            rail.context().index(),
            new PortWindow(parts.wiring.settings().pipeline(), SystemNanoClock.INSTANCE),
            rail.post(),
            at.messaging.chunks(),
            slot -> rail.rail().tell(new RailActor.SlotDrained(slot)),
            rail.loop()::postpone,
            SystemNanoClock.INSTANCE);
    rail.copy().spawn(parent, "copy", _ -> new CopyActor(rail.copy(), wiring, fuse));
    rail.post().spawn(parent, "post", _ -> new PostActor(rail.copy(), fuse));
    return new RailActor(rail.context(), fuse);
  }
}
