package io.roundhouse.internal.job;

import akka.actor.typed.ActorRef;
import akka.actor.typed.Behavior;
import akka.actor.typed.javadsl.ActorContext;
import akka.actor.typed.javadsl.Behaviors;
import io.roundhouse.internal.collective.CollectiveActor;
import io.roundhouse.internal.collective.CollectivePool;
import io.roundhouse.internal.collective.Run;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.loop.ActorSystems;
import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.loop.LoopActor;
import io.roundhouse.internal.matching.Arrivals;
import io.roundhouse.internal.matching.Blocks;
import io.roundhouse.internal.matching.Matcher;
import io.roundhouse.internal.matching.MatchingActor;
import io.roundhouse.internal.matching.Topology;
import io.roundhouse.internal.rail.HcaActor;
import io.roundhouse.internal.rail.ProgressActor;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.rail.RailContext;
import io.roundhouse.internal.transport.Device;
import io.roundhouse.internal.transport.Port;
import io.roundhouse.internal.transport.control.ControlPlane;
import io.roundhouse.internal.wire.Fault;
import io.roundhouse.internal.wire.Handshake;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The root of a rank's actors: starts them, keeps the idle collective actors, handles faults. */
final class RankActor extends LoopActor<RankActor.Command> {
  private static final Logger LOG = LoggerFactory.getLogger(RankActor.class);
  private static final int MOST_IDLE_COLLECTIVE_ACTORS = 16;

  sealed interface Command {}

  record Negotiate(int peer, Handshake handshake) implements Command {}

  record PeerLost(int peer, String cause) implements Command {}

  enum Tick implements Command {
    INSTANCE
  }

  private record RailStarted(int index, ActorRef<RailActor.Command> rail) implements Command {}

  private record StartCollective(Run run) implements Command {}

  private record CollectiveIdle(ActorRef<CollectiveActor.Command> actor) implements Command {}

  private record Faulted(Throwable cause) implements Command {}

  /** What the actors are built from. */
  record Parts(
      Settings settings,
      Topology topology,
      List<Device> devices,
      ControlPlane control,
      Loops loops) {}

  /** Where operations go in. */
  record Entrances(ActorRef<MatchingActor.Command> matching, CollectivePool collectives) {}

  private final ActorContext<Command> context;
  private final int rank;
  private final Consumer<Throwable> faults;
  private final CompletableFuture<Entrances> started;
  private final Entrances entrances;
  private final Blocks blocks;
  private final ControlPlane control;
  private final List<Consumer<RailActor.Command>> rails = new ArrayList<>();
  private final List<ActorRef<HcaActor.Command>> adapters = new ArrayList<>();
  private final ArrayDeque<ActorRef<CollectiveActor.Command>> idleCollectives = new ArrayDeque<>();
  private int railsStarted;
  private boolean faulted;

  static Behavior<Command> create(Parts parts, CompletableFuture<Entrances> started) {
    return Behaviors.setup(
        context -> {
          ActorRef<Command> self = context.getSelf();
          return new RankActor(context, parts, started, cause -> self.tell(new Faulted(cause)));
        });
  }

  private RankActor(
      ActorContext<Command> context,
      Parts parts,
      CompletableFuture<Entrances> started,
      Consumer<Throwable> faults) {
    super(faults);
    this.context = context;
    this.rank = parts.topology().rank();
    this.faults = faults;
    this.started = started;
    control = parts.control();
    ActorRef<Command> self = context.getSelf();
    Matcher matcher =
        new Matcher(
            parts.settings(),
            parts.topology(),
            rails,
            (peer, step) -> parts.control().send(peer, step.encode(), step.descriptors()));
    blocks = matcher.blocks();
    entrances =
        new Entrances(
            context.spawn(MatchingActor.create(matcher, faults), "matching"),
            new CollectivePool(
                run -> self.tell(new StartCollective(run)),
                actor -> self.tell(new CollectiveIdle(actor))));
    spawnDevices(parts, matcher.arrivals());
  }

  private void spawnDevices(Parts parts, Arrivals arrivals) {
    ActorRef<Command> self = context.getSelf();
    List<ActorRef<ProgressActor.Command>> progress = new ArrayList<>();
    for (EventLoop loop : parts.loops().all()) {
      int index = progress.size();
      progress.add(
          context.spawn(
              ProgressActor.create(loop, index == 0 ? this::beforeSleep : () -> {}, faults),
              "progress-" + index,
              ActorSystems.onLoop(index)));
    }
    for (Device device : parts.devices()) {
      List<RailContext> contexts = new ArrayList<>();
      for (Port port : device.ports()) {
        int index = rails.size() + contexts.size();
        int loop = parts.loops().indexFor(index);
        contexts.add(
            new RailContext(
                index,
                port,
                parts.topology().pairs().size(),
                parts.settings().messages().ringSize(),
                parts.settings().pipeline().blockFlags(),
                parts.settings().pipeline().portWindow(),
                loop == 0,
                loop == 0 ? arrivals::onBlock : entrances.matching()::tell,
                entrances.matching(),
                progress.get(loop),
                ActorSystems.onLoop(loop),
                faults));
      }
      rails.addAll(Collections.nCopies(contexts.size(), RankActor::notStarted));
      Behavior<HcaActor.Command> hca =
          HcaActor.create(
              device,
              contexts,
              parts.loops().main(),
              (index, rail) -> self.tell(new RailStarted(index, rail)),
              faults);
      adapters.add(context.spawn(hca, "hca-" + adapters.size()));
    }
  }

  private void beforeSleep() {
    if (blocks.holdsAny()) {
      entrances.matching().tell(new MatchingActor.Idle());
    }
  }

  private static void notStarted(RailActor.Command command) {
    throw new IllegalStateException(command + " came before its rail had started");
  }

  @Override
  protected void onMessage(Command command) {
    switch (command) {
      case StartCollective(Run run) -> idleCollectiveActor().tell(new CollectiveActor.Start(run));
      case CollectiveIdle(ActorRef<CollectiveActor.Command> actor) -> keep(actor);
      case Negotiate(int peer, Handshake handshake) ->
          rails.get(handshake.toRail()).accept(new RailActor.Negotiate(peer, handshake));
      case PeerLost(int peer, String cause) ->
          entrances.matching().tell(new MatchingActor.PeerLost(peer, cause));
      case Tick _ -> {
        adapters.forEach(adapter -> adapter.tell(HcaActor.Command.READ_EVENTS));
        entrances.matching().tell(new MatchingActor.Tick());
      }
      case RailStarted(int index, ActorRef<RailActor.Command> rail) -> {
        rails.set(index, rail::tell);
        if (++railsStarted == rails.size()) {
          started.complete(entrances);
        }
      }
      case Faulted(Throwable cause) -> onFault(cause);
    }
  }

  private ActorRef<CollectiveActor.Command> idleCollectiveActor() {
    return idleCollectives.isEmpty()
        ? context.spawnAnonymous(
            CollectiveActor.create(entrances.matching(), blocks, entrances.collectives(), faults))
        : idleCollectives.removeLast();
  }

  private void keep(ActorRef<CollectiveActor.Command> actor) {
    if (idleCollectives.size() < MOST_IDLE_COLLECTIVE_ACTORS) {
      idleCollectives.addLast(actor);
    } else {
      context.stop(actor);
    }
  }

  private void onFault(Throwable cause) {
    if (!faulted) {
      faulted = true;
      LOG.error("Rank {} fails all its operations after an internal fault", rank, cause);
      started.completeExceptionally(cause);
      Fault fault = Fault.causedBy("rank " + rank + " had an internal fault", cause);
      entrances.matching().tell(new MatchingActor.Abort(fault));
      if (!started.isCompletedExceptionally()) {
        // Its peers would otherwise wait until the program closes, which it may never do.
        control.close();
      }
    }
  }
}
