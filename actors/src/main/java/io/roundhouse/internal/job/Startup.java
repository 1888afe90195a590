package io.roundhouse.internal.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import akka.actor.typed.ActorSystem;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.hca.Allocator;
import io.roundhouse.internal.hca.Hca;
import io.roundhouse.internal.hca.HcaActor;
import io.roundhouse.internal.loop.ActorSystems;
import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.membership.MembershipActor;
import io.roundhouse.internal.messaging.MessagingActor;
import io.roundhouse.internal.rail.RailActor;
import io.roundhouse.internal.route.RailRules;
import io.roundhouse.internal.route.Topology;
import io.roundhouse.internal.transport.ListenAddress;
import io.roundhouse.internal.transport.Port;
import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.PortReport;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.control.ControlAddress;
import io.roundhouse.internal.transport.control.ControlPlane;
import io.roundhouse.internal.transport.meeting.Bootstrap;
import io.roundhouse.internal.transport.roster.Card;
import io.roundhouse.internal.transport.roster.Devices;
import io.roundhouse.internal.transport.roster.RailSurvey;
import io.roundhouse.internal.transport.roster.Roster;
import io.roundhouse.internal.watchdog.WatchdogActor;
import io.roundhouse.internal.wire.ChunkHeader;
import io.roundhouse.internal.wire.LinkSetup;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import scala.concurrent.ExecutionContext;

/** Brings a rank up: opens its devices, meets the other ranks, and starts the actors. */
public final class Startup {
  /** Takes the place of the launcher's environment, for ranks that share a JVM. */
  public static final ScopedValue<Bootstrap> BOOTSTRAP = ScopedValue.newInstance();

  /** Where message and collective numbers start instead of 0, to test them near a boundary. */
  public static final ScopedValue<Long> FIRST_SEQUENCE = ScopedValue.newInstance();

  /** Registers allocated buffers only while a message uses them, to measure what that costs. */
  public static final ScopedValue<Boolean> REGISTER_EACH_MESSAGE = ScopedValue.newInstance();

  private static final Duration SWEEP = Duration.ofSeconds(1);
  private static final Duration TICK = Duration.ofMillis(200);

  private final Settings settings;
  private final Bootstrap bootstrap;
  private final PortOptions options;
  private final Resources resources = new Resources();

  private Startup(Settings settings, Bootstrap bootstrap) {
    this.settings = settings;
    this.bootstrap = bootstrap;
    options =
        new PortOptions(
            bootstrap.rank(),
            bootstrap.size(),
            settings.messages().ringSize(),
            ChunkHeader.BYTES + settings.pipeline().largestChunk(),
            settings.pipeline().slots(),
            bootstrap.ranksInProcess(),
            bootstrap.secret(),
            this::listenAddress);
  }

  /** Returns once every rank has got this far. The job takes over the bootstrap. */
  public static Job start(Settings settings, Bootstrap bootstrap) {
    Startup startup = new Startup(settings, bootstrap);
    try {
      return startup.start();
    } catch (RuntimeException | Error e) {
      startup.resources.close();
      throw e;
    }
  }

  private Job start() {
    resources.add(bootstrap::close);
    // Only a job that spans hosts listens beyond loopback, so that is settled first.
    boolean oneHost =
        allgather(ControlAddress.thisHost().getBytes(UTF_8)).stream()
                .map(ByteBuffer::wrap)
                .distinct()
                .count()
            == 1;
    Devices devices = new Devices(settings);
    resources.add(devices::close);
    devices.open(options, ChunkHeader.BYTES, oneHost);
    List<PortReport> interfaces = oneHost ? List.of() : RailSurvey.controlInterfaces(settings);
    ControlPlane control =
        ControlPlane.open(
            bootstrap.rank(),
            bootstrap.secret(),
            interfaces.stream().map(this::listenAddress).toList(),
            settings.timeouts().unreachable());
    resources.add(control::close);
    Roster roster = meet(devices, control);
    if (roster.rank() == 0 && bootstrap.size() > 1) {
      roster.log();
    }

    Loops loops = Loops.start(settings, roster, resources);
    Topology topology =
        new Topology(
            roster.rank(),
            roster.pairs(),
            RailRules.of(settings, devices.ports(), devices.reports(), roster.localRank()),
            options.maxFrameBytes(),
            FIRST_SEQUENCE.orElse(0L));
    Addresses addresses = new Addresses(settings, topology, devices.ports(), loops);
    RankActor.Parts parts =
        new RankActor.Parts(settings, topology, devices.list(), control, loops, addresses);
    Allocator allocator = new Allocator(REGISTER_EACH_MESSAGE.orElse(false));
    // Before the actors' own closer, so that it runs after them.
    resources.add(allocator::close);
    CompletableFuture<List<Hca>> started = new CompletableFuture<>();
    ActorSystem<RankActor.Command> system = startActors(parts, started);
    List<Hca> adapters = join(started);
    devices.handOver();
    adapters.stream()
        .filter(hca -> roster.usedRails().anyMatch(hca::hasRail))
        .forEach(allocator::use);
    control.start(roster.controlAddresses(), new ControlMessages(addresses));
    startTimers(
        system, parts, adapters.stream().filter(Hca::hasEvents).toList(), roster.usesNetwork());
    return new Job(settings, roster, topology, loops.main(), addresses, allocator, resources);
  }

  private ActorSystem<RankActor.Command> startActors(
      RankActor.Parts parts, CompletableFuture<List<Hca>> started) {
    int rank = parts.topology().rank();
    ThreadFactory threads =
        Thread.ofPlatform()
            .name("roundhouse-hca-" + rank)
            .daemon()
            .inheritInheritableThreadLocals(false)
            .factory();
    ExecutorService blocking =
        new ThreadPoolExecutor(0, 1, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), threads);
    resources.add(blocking::shutdown);
    ActorSystem<RankActor.Command> system =
        ActorSystems.create(
            RankActor.create(parts, started), "rank-" + rank, parts.loops().all(), blocking);
    resources.add(
        () -> {
          CompletableFuture<Boolean> left = new CompletableFuture<>();
          system.tell(new RankActor.LeaveDevices(() -> left.complete(true)));
          left.join();
          system.terminate();
          system.getWhenTerminated().toCompletableFuture().join();
        });
    return system;
  }

  /** Throws what the actors' start has thrown. */
  private static <T> T join(CompletableFuture<T> started) {
    try {
      return started.join();
    } catch (CompletionException e) {
      throw new TransportException("an actor failed to start: " + e.getCause(), e);
    }
  }

  private Roster meet(Devices devices, ControlPlane control) {
    Card mine =
        new Card(
            control.address(),
            devices.ports().stream().map(Port::address).toList(),
            settings.shared(),
            devices.refusals(),
            devices.idleHardware());
    return Roster.decode(bootstrap.rank(), allgather(mine.encode()));
  }

  private List<byte[]> allgather(byte[] mine) {
    return bootstrap.allgather(mine, settings.timeouts().start());
  }

  private ListenAddress listenAddress(PortReport port) {
    Settings.Rails rails = settings.rails();
    InetAddress bound = port.addresses().getFirst();
    return new ListenAddress(
        bound,
        rails.advertise().getOrDefault(port.name(), bound),
        rails.firstPort(),
        rails.lastPort());
  }

  private void startTimers(
      ActorSystem<?> system, RankActor.Parts parts, List<Hca> withEvents, boolean network) {
    EventLoop loop = parts.loops().main();
    Addresses addresses = parts.addresses();
    long slowNanos = settings.progress().slowCallback().toNanos();
    // On the timer's own thread, which a slow callback cannot hold up.
    Runnable tick =
        () -> {
          loop.reportSlowCallback(slowNanos);
          for (Hca hca : withEvents) {
            hca.actor().tell(HcaActor.ReadEvents.INSTANCE);
          }
          // A sleeping loop is woken by all that the tick looks for, but a rail's silence.
          if (network || !loop.isAsleep()) {
            addresses.messaging.commands().tell(new MessagingActor.Tick());
          }
        };
    every(TICK, tick, system);
    Settings.Timeouts timeouts = settings.timeouts();
    Duration shortest =
        Collections.min(
            List.of(timeouts.stallReport(), timeouts.operation().orElse(timeouts.stallReport())));
    every(
        Collections.min(List.of(SWEEP, shortest.dividedBy(2))),
        () -> {
          addresses.membership.tell(new MembershipActor.Sweep());
          addresses.watchdog.tell(new WatchdogActor.Sweep());
        },
        system);
  }

  private void every(Duration period, Runnable action, ActorSystem<?> system) {
    ExecutionContext sameThread = ExecutionContext.fromExecutor(Runnable::run);
    resources.add(
        system.scheduler().scheduleWithFixedDelay(period, period, action, sameThread)::cancel);
  }

  private record ControlMessages(Addresses addresses) implements ControlPlane.Listener {
    @Override
    public void onMessage(int peer, byte[] message, List<Integer> descriptors) {
      LinkSetup setup = LinkSetup.decode(ByteBuffer.wrap(message), descriptors);
      addresses.rails.get(setup.toRail()).rail().tell(new RailActor.Negotiate(peer, setup));
    }

    @Override
    public void onLost(int peer, String cause) {
      addresses.messaging.commands().tell(new MessagingActor.PeerLost(peer, cause));
    }
  }
}
