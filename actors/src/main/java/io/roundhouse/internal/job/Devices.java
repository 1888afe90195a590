package io.roundhouse.internal.job;

import io.roundhouse.internal.config.RailPattern;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.config.SettingsException;
import io.roundhouse.internal.observe.Counters;
import io.roundhouse.internal.route.RailRules;
import io.roundhouse.internal.transport.Device;
import io.roundhouse.internal.transport.Port;
import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.PortReport;
import io.roundhouse.internal.wire.ChunkHeader;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Opens a rank's devices, which its HCA actors then own. Their ports, in order, are its rails. */
final class Devices implements AutoCloseable {
  private final Settings settings;
  private final List<Device> devices = new ArrayList<>();
  private final List<PortReport> reports = new ArrayList<>();
  private final List<String> refusals = new ArrayList<>();
  private String idleHardware = "";
  private boolean handedOver;

  Devices(Settings settings) {
    this.settings = settings;
  }

  /**
   * Opens every admitted port, those near this thread first.
   *
   * @param oneHost whether all ranks share this host. Then the first transport that works is
   *     enough, and if it has a loopback port, nothing listens on any other.
   */
  void open(PortOptions options, boolean oneHost) {
    for (String transport : settings.transports()) {
      RailSurvey survey = RailSurvey.of(transport, settings);
      List<PortReport> ports = survey.usablePorts();
      boolean loopbackOnly = oneHost && ports.stream().anyMatch(PortReport::loopback);
      List<PortReport> chosen =
          ports.stream().filter(port -> port.loopback() || !loopbackOnly).toList();
      PortOptions shared =
          options
              .withPortsInProcess(options.portsInProcess() * chosen.size())
              .withSlotBytes(ChunkHeader.BYTES + settings.pipeline().largestChunkOn(transport));
      chosen.stream()
          .sorted(Comparator.comparing(port -> !Cores.runsOn(port.numaNode())))
          .collect(
              Collectors.groupingBy(PortReport::device, LinkedHashMap::new, Collectors.toList()))
          .values()
          .forEach(
              ofDevice -> {
                devices.add(RailSurvey.transport(transport).open(ofDevice, shared));
                reports.addAll(ofDevice);
              });
      if (!survey.describeRefusals().isEmpty()) {
        refusals.add(survey.describeRefusals());
      }
      if (survey.hasOnlyUnusableRdmaHardware()) {
        idleHardware = survey.describeRefusals();
      }
      if (oneHost && !devices.isEmpty()) {
        break;
      }
    }
    if (devices.isEmpty()) {
      throw new SettingsException(
          "roundhouse.transports is %s, but there is no usable rail. %s"
              .formatted(settings.transports(), refusals()));
    }
  }

  List<Device> list() {
    return devices;
  }

  List<Port> ports() {
    return devices.stream().flatMap(device -> device.ports().stream()).toList();
  }

  String refusals() {
    return String.join("; ", refusals);
  }

  /** Why this host's RDMA adapters cannot be used; empty if one can, or it has none. */
  String idleHardware() {
    return idleHardware;
  }

  RailRules rules(int localRank) {
    Settings.Rails rails = settings.rails();
    List<Port> ports = ports();
    List<RailRules.Traits> traits =
        IntStream.range(0, ports.size())
            .mapToObj(
                rail ->
                    new RailRules.Traits(
                        reports.get(rail).name(),
                        ports.get(rail).address().hostLocal(),
                        weight(rail),
                        settings.pipeline().largestChunkOn(ports.get(rail).address().transport()),
                        new Counters()))
            .toList();
    List<RailRules.Rule> rules = new ArrayList<>();
    for (Settings.Rails.SizeRule rule : rails.rules()) {
      Settings.Rails.Policy policy = rule.policy().orElse(rails.policy());
      rules.add(new RailRules.Rule(rule.upToBytes(), matching(rule.rails()), policy));
    }
    rules.add(new RailRules.Rule(Long.MAX_VALUE, matching(List.of()), rails.policy()));
    return new RailRules(traits, rules, localRank);
  }

  private double weight(int rail) {
    return settings.rails().weights().stream()
        .filter(weight -> matches(weight.pattern(), rail))
        .mapToDouble(Settings.Rails.Weight::weight)
        .findFirst()
        .orElse(1);
  }

  private BitSet matching(List<String> patterns) {
    BitSet rails = new BitSet();
    IntStream.range(0, reports.size())
        .filter(rail -> patterns.isEmpty() || patterns.stream().anyMatch(p -> matches(p, rail)))
        .forEach(rails::set);
    return rails;
  }

  private boolean matches(String pattern, int rail) {
    PortReport port = reports.get(rail);
    return RailPattern.parse(pattern).matches(port.device(), port.name(), port.addresses());
  }

  /** From now on the HCA actors close them. */
  void handOver() {
    handedOver = true;
  }

  @Override
  public void close() {
    if (!handedOver) {
      devices.reversed().forEach(Device::close);
    }
  }
}
