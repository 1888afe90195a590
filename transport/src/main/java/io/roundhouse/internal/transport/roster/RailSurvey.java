package io.roundhouse.internal.transport.roster;

import io.roundhouse.internal.config.RailFilter;
import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.transport.PortReport;
import io.roundhouse.internal.transport.Problem;
import io.roundhouse.internal.transport.Survey;
import io.roundhouse.internal.transport.Transport;
import io.roundhouse.internal.transport.TransportException;
import io.roundhouse.internal.transport.meeting.Bootstrap;
import io.roundhouse.internal.transport.shm.InProcessTransport;
import io.roundhouse.internal.transport.shm.ShmTransport;
import io.roundhouse.internal.transport.tcp.TcpTransport;
import io.roundhouse.internal.transport.verbs.VerbsTransport;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Which of this host's ports the settings admit, and why not the others. */
public record RailSurvey(List<Finding> findings) {
  /** Takes the place of the real transports, to test rails that fail. */
  public static final ScopedValue<List<Transport>> TRANSPORTS = ScopedValue.newInstance();

  private static final List<Transport> REAL =
      List.of(new ShmTransport(), new VerbsTransport(), new TcpTransport());
  private static final File ADAPTERS = new File("/sys/class/infiniband");

  /**
   * The verdict on one port, or on a transport that has none.
   *
   * @param refusal why it is not used; empty if it is
   */
  public record Finding(String transport, Optional<PortReport> port, Optional<Problem> refusal) {}

  /** Looks at every transport: first those in the settings, in their order. */
  public static RailSurvey of(Settings settings) {
    List<Finding> findings = new ArrayList<>();
    settings.transports().forEach(name -> findings.addAll(of(name, settings).findings));
    for (Transport transport : REAL) {
      if (!settings.transports().contains(transport.name())) {
        findings.addAll(of(transport.name(), settings).findings);
      }
    }
    return new RailSurvey(findings);
  }

  static RailSurvey of(String transport, Settings settings) {
    Survey survey = transport(transport).survey();
    List<Finding> findings = new ArrayList<>();
    survey
        .problem()
        .ifPresent(why -> findings.add(new Finding(transport, Optional.empty(), Optional.of(why))));
    for (PortReport found : survey.ports()) {
      PortReport port = found.preferring(RailFilter.of(settings.rails())::names);
      Optional<Problem> refusal = port.problem().or(() -> refusal(transport, port, settings));
      findings.add(new Finding(transport, Optional.of(port), refusal));
    }
    return new RailSurvey(findings);
  }

  static Transport transport(String name) {
    if (name.equals(Settings.IN_PROCESS)) {
      return new InProcessTransport(Bootstrap.THIS_JVM);
    }
    return TRANSPORTS.orElse(REAL).stream()
        .filter(known -> known.name().equals(name))
        .findAny()
        .orElseThrow();
  }

  List<PortReport> usablePorts() {
    return findings.stream()
        .filter(finding -> finding.refusal().isEmpty())
        .flatMap(finding -> finding.port().stream())
        .toList();
  }

  /** Whether adapters are present, none works, and it is not the settings that exclude them. */
  boolean hasOnlyUnusableRdmaHardware() {
    String[] adapters = ADAPTERS.list();
    return adapters != null
        && adapters.length > 0
        && findings.stream()
            .allMatch(
                finding ->
                    transport(finding.transport()) instanceof VerbsTransport
                        && finding.port().map(port -> port.problem().isPresent()).orElse(true));
  }

  /**
   * The interfaces for control connections to other hosts: the admitted ones, or else any that is
   * not excluded.
   */
  public static List<PortReport> controlInterfaces(Settings settings) {
    return controlInterfaces(settings, new TcpTransport().survey().ports());
  }

  static List<PortReport> controlInterfaces(Settings settings, List<PortReport> ports) {
    RailFilter filter = RailFilter.of(settings.rails());
    List<PortReport> working =
        ports.stream()
            .filter(port -> port.problem().isEmpty() && !port.loopback())
            .map(port -> port.preferring(filter::names))
            .toList();
    List<PortReport> allowed =
        working.stream()
            .filter(
                port -> filter.exclusion(port.device(), port.name(), port.addresses()).isEmpty())
            .toList();
    if (allowed.isEmpty() && !working.isEmpty()) {
      throw new TransportException(
          "a job that spans hosts needs an IP interface for its control connections, but roundhouse.rails.exclude excludes all of "
              + working.stream().map(PortReport::name).toList()
              + " (to keep only data off one, choose the others with roundhouse.rails.include)");
    }
    List<PortReport> admitted =
        allowed.stream()
            .filter(port -> filter.refusal(port.device(), port.name(), port.addresses()).isEmpty())
            .toList();
    return admitted.isEmpty() ? allowed : admitted;
  }

  String describeRefusals() {
    return findings.stream()
        .filter(finding -> finding.refusal().isPresent())
        .map(
            finding ->
                finding.port().map(PortReport::name).orElse(finding.transport())
                    + ": "
                    + finding.refusal().orElseThrow())
        .collect(Collectors.joining("; "));
  }

  private static Optional<Problem> refusal(String transport, PortReport port, Settings settings) {
    if (!settings.transports().contains(transport)) {
      return Optional.of(
          new Problem("the settings leave out " + transport, "add it to roundhouse.transports"));
    }
    if (transport(transport) instanceof ShmTransport
        || transport.equals(Settings.IN_PROCESS)
        || port.loopback()) {
      return Optional.empty();
    }
    return RailFilter.of(settings.rails())
        .refusal(port.device(), port.name(), port.addresses())
        .map(why -> new Problem(why, "change roundhouse.rails"));
  }
}
