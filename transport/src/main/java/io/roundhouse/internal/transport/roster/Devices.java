package io.roundhouse.internal.transport.roster;

import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.config.SettingsException;
import io.roundhouse.internal.transport.Device;
import io.roundhouse.internal.transport.Port;
import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.PortReport;
import io.roundhouse.internal.transport.Transport;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.shm.InProcessTransport;
import io.roundhouse.internal.transport.verbs.VerbsTransport;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Opens a rank's devices, which its HCA actors then own. Their ports, in order, are its rails. */
public final class Devices implements AutoCloseable {
  private static final List<String> ARCHITECTURES = List.of("amd64", "aarch64");

  private final Settings settings;
  private final List<Device> devices = new ArrayList<>();
  private final List<PortReport> reports = new ArrayList<>();
  private final List<String> refusals = new ArrayList<>();
  private String idleHardware = "";
  private @Nullable TransportException notOpened;
  private boolean closedByActors;

  public Devices(Settings settings) {
    this.settings = settings;
  }

  /**
   * Opens every admitted port, those near this thread first.
   *
   * @param headerBytes what a slot holds beside a chunk
   * @param oneHost whether all ranks share this host. Then a transport that stays within the host
   *     is enough, and nothing listens on any other port.
   */
  public void open(PortOptions options, int headerBytes, boolean oneHost) {
    String architecture = System.getProperty("os.arch");
    if (!ARCHITECTURES.contains(architecture)) {
      throw new TransportException(
          "this machine is "
              + architecture
              + ", but the system calls' numbers and layouts are those of "
              + ARCHITECTURES);
    }
    int before = devices.size();
    for (String transport : settings.transports()) {
      RailSurvey survey = RailSurvey.of(transport, settings);
      List<PortReport> ports = survey.usablePorts();
      boolean loopbackOnly = oneHost && ports.stream().anyMatch(PortReport::loopback);
      List<PortReport> chosen =
          ports.stream().filter(port -> port.loopback() || !loopbackOnly).toList();
      PortOptions shared =
          options
              .withRingsOf(transport)
              .withPortsInProcess(options.portsInProcess() * chosen.size())
              .withSlotBytes(headerBytes + settings.pipeline().largestChunkOn(transport));
      chosen.stream()
          .sorted(Comparator.comparing(port -> !Cores.runsOn(port.numaNode())))
          .collect(
              Collectors.groupingBy(PortReport::device, LinkedHashMap::new, Collectors.toList()))
          .values()
          .forEach(ofDevice -> open(transport, ofDevice, shared));
      if (!survey.describeRefusals().isEmpty()) {
        refusals.add(survey.describeRefusals());
      }
      if (survey.hasOnlyUnusableRdmaHardware()) {
        idleHardware = survey.describeRefusals();
      }
      if (oneHost
          && (loopbackOnly
              || ports().stream().anyMatch(port -> port.address().reachesWholeHost()))) {
        break;
      }
    }
    if (devices.size() == before && notOpened != null) {
      throw notOpened;
    }
    if (devices.size() == before) {
      throw new SettingsException(
          "roundhouse.transports is %s, but there is no usable rail. %s"
              .formatted(settings.transports(), refusals()));
    }
  }

  /**
   * Many an Ethernet card offers RDMA that nobody has set up, so such a device is only left out.
   */
  private void open(String transport, List<PortReport> ports, PortOptions options) {
    try {
      devices.add(RailSurvey.transport(transport).open(ports, options));
      reports.addAll(ports);
    } catch (TransportException e) {
      if (!transport.equals(VerbsTransport.NAME)) {
        throw e;
      }
      notOpened = e;
      idleHardware = ports.getFirst().device() + ": " + e.getMessage();
      refusals.add(idleHardware);
    }
  }

  /** Opens the rail to the other ranks of this JVM, which goes before all others. */
  public void openInProcess(String jvm, PortOptions options) {
    Transport transport = new InProcessTransport(jvm);
    reports.addAll(transport.survey().ports());
    devices.add(transport.open(reports, options.withRingsOf(Settings.IN_PROCESS)));
  }

  public List<Device> list() {
    return devices;
  }

  public List<Port> ports() {
    return devices.stream().flatMap(device -> device.ports().stream()).toList();
  }

  public String refusals() {
    return String.join("; ", refusals);
  }

  /** Why an RDMA adapter did not open, or why none can be used; else empty. */
  public String idleHardware() {
    return idleHardware;
  }

  /** In the order of {@link #ports}. */
  public List<PortReport> reports() {
    return reports;
  }

  /** The HCA actors have closed them. */
  public void onClosedByActors() {
    closedByActors = true;
  }

  @Override
  public void close() {
    if (!closedByActors) {
      devices.reversed().forEach(Device::close);
    }
  }
}
