package io.roundhouse.internal.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.hca.Allocator;
import io.roundhouse.internal.hca.Hca;
import io.roundhouse.internal.loop.EventLoop;
import io.roundhouse.internal.messaging.Traffic;
import io.roundhouse.internal.rail.Dialler;
import io.roundhouse.internal.request.Requests;
import io.roundhouse.internal.route.RailRules;
import io.roundhouse.internal.route.Topology;
import io.roundhouse.internal.transport.ListenAddress;
import io.roundhouse.internal.transport.Port;
import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.PortReport;
import io.roundhouse.internal.transport.control.ControlPlane;
import io.roundhouse.internal.transport.meeting.Bootstrap;
import io.roundhouse.internal.transport.platform.Platform;
import io.roundhouse.internal.transport.roster.Card;
import io.roundhouse.internal.transport.roster.Devices;
import io.roundhouse.internal.transport.roster.Equipment;
import io.roundhouse.internal.transport.roster.Roster;
import io.roundhouse.internal.transport.roster.SettingsAgreement;
import io.roundhouse.internal.wire.ChunkHeader;
import java.net.InetAddress;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.UnaryOperator;
import org.agrona.concurrent.SystemNanoClock;
import org.jspecify.annotations.Nullable;

/** Brings a rank up: opens its devices, meets the other ranks, and starts the actors. */
public final class Startup {
  /** Takes the place of the launcher's environment, for ranks that share a JVM. */
  public static final ScopedValue<Bootstrap> BOOTSTRAP = ScopedValue.newInstance();

  /** Where message and collective numbers start instead of 0, to test them near a boundary. */
  public static final ScopedValue<Long> FIRST_SEQUENCE = ScopedValue.newInstance();

  /** Registers allocated buffers only while a message uses them, to measure what that costs. */
  public static final ScopedValue<Boolean> REGISTER_EACH_MESSAGE = ScopedValue.newInstance();

  /** Stands between the control plane and the actors, to test a network that splits. */
  public static final ScopedValue<UnaryOperator<ControlPlane>> CONTROL = ScopedValue.newInstance();

  private final Settings settings;
  private final Bootstrap bootstrap;
  private final Platform platform;
  private final PortOptions options;
  private final Resources resources;
  private @Nullable ControlMessages controlMessages;

  private Startup(Settings settings, Bootstrap bootstrap, Resources resources) {
    this.resources = resources;
    this.settings = settings;
    this.bootstrap = bootstrap;
    platform = Platform.of(settings, bootstrap);
    options =
        new PortOptions(
            bootstrap.rank(),
            bootstrap.size(),
            settings.messages().ringSize(),
            ChunkHeader.BYTES + settings.pipeline().largestChunk(),
            settings.pipeline().slots(),
            1,
            bootstrap.secret(),
            this::listenAddress,
            settings);
  }

  /** Returns once every rank has got this far. The job takes over the bootstrap. */
  public static Job start(Settings settings, Bootstrap bootstrap) {
    Resources resources = new Resources();
    resources.add(bootstrap::close);
    try {
      return new Startup(settings, bootstrap, resources).start();
    } catch (RuntimeException | Error e) {
      resources.close();
      throw e;
    }
  }

  private Job start() {
    // Only a job that spans hosts listens beyond loopback, so that is settled first.
    String host = platform.host() + "\n";
    String jvm = host + bootstrap.jvm();
    List<String> homes =
        allgather(jvm.getBytes(UTF_8)).stream().map(home -> new String(home, UTF_8)).toList();
    boolean oneHost = homes.stream().allMatch(home -> home.startsWith(host));
    int inJvm = Collections.frequency(homes, jvm);
    Devices devices = new Devices(settings);
    resources.add(devices::close);
    if (settings.allowsInProcess() && (inJvm > 1 || bootstrap.isInOneJvm())) {
      devices.openInProcess(bootstrap.jvm(), options);
    }
    platform.open(devices, options.withPortsInProcess(inJvm), ChunkHeader.BYTES, oneHost);
    // Before the control plane's closer, so that it runs after it.
    resources.add(
        () -> Optional.ofNullable(controlMessages).ifPresent(ControlMessages::closeUnused));
    ControlPlane control =
        CONTROL.orElse(UnaryOperator.identity()).apply(platform.openControlPlane(options, oneHost));
    resources.add(control::close);
    Roster roster = meet(devices, control);
    if (roster.rank() == 0 && bootstrap.size() > 1) {
      roster.log(settings.profile());
    }

    Fuse fuse = new Fuse(roster.rank());
    Loops loops = Loops.start(settings, platform, roster, fuse, resources);
    Topology topology =
        new Topology(
            roster.rank(),
            roster.pairs(),
            RailRules.of(
                settings, devices.ports(), devices.reports(), bootstrap.size(), roster.localRank()),
            options.maxFrameBytes(),
            FIRST_SEQUENCE.orElse(0L));
    Dialler dialler = new Dialler(RankSystem.threads("dial", roster.rank()), fuse);
    resources.add(dialler::close);
    Addresses addresses = new Addresses(settings, topology, devices.ports(), loops, dialler);
    JobAbort abort = new JobAbort(roster.rank(), fuse, /* ownsProcess= */ !BOOTSTRAP.isBound());
    Traffic.Wiring wiring =
        new Traffic.Wiring(
            settings,
            topology,
            addresses.rails.stream().map(Addresses.OfRail::context).toList(),
            new Requests(loops.main()),
            (peer, step) -> control.send(peer, step.encode(), step.descriptors()),
            fuse::blow,
            abort::begin,
            loops.main()::defer,
            SystemNanoClock.INSTANCE);
    Traffic traffic = new Traffic(addresses.messaging, wiring);
    RankActor.Parts parts =
        new RankActor.Parts(wiring, traffic, roster, devices.list(), loops, addresses, fuse);
    Allocator allocator = new Allocator(REGISTER_EACH_MESSAGE.orElse(false));
    // Before the actors' own closer, so that they run after them.
    resources.add(allocator::close);
    traffic.shelf.open();
    resources.add(traffic.shelf::close);
    RankSystem actors = new RankSystem(parts);
    resources.add(
        () -> {
          if (actors.stop()) {
            devices.onClosedByActors();
          } else {
            loops.all().forEach(EventLoop::close);
          }
        });
    List<Hca> adapters = actors.awaitStart();
    adapters.stream()
        .filter(hca -> roster.usedRails().anyMatch(hca::hasRail))
        .forEach(allocator::use);
    controlMessages = new ControlMessages(addresses, fuse);
    control.start(roster.controlAddresses(), controlMessages);
    RankTimer timer = new RankTimer(parts, adapters);
    resources.add(timer::stop);
    Shutdown shutdown = new Shutdown(parts, actors, control, resources);
    timer.start(shutdown::onBlown);
    return new Job(parts, abort, allocator, shutdown);
  }

  private Roster meet(Devices devices, ControlPlane control) {
    SortedMap<String, String> shared = settings.shared();
    Equipment equipment =
        new Equipment(
            devices.ports().stream().map(Port::address).toList(),
            SettingsAgreement.digest(shared),
            devices.refusals(),
            devices.idleHardware());
    Card mine = new Card(equipment, control.address(), platform.whereabouts());
    Roster roster = new Roster(bootstrap.rank(), allgather(mine.encode()));
    SettingsAgreement.require(roster, shared, this::allgather);
    roster.requireLinks();
    return roster;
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
}
