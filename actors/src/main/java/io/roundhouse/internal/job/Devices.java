package io.roundhouse.internal.job;

import io.roundhouse.internal.config.Settings;
import io.roundhouse.internal.config.SettingsException;
import io.roundhouse.internal.transport.Device;
import io.roundhouse.internal.transport.Port;
import io.roundhouse.internal.transport.PortOptions;
import io.roundhouse.internal.transport.PortReport;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;

/** The devices that a rank has open. Their ports, in order, are its rails. */
final class Devices implements AutoCloseable {
  private final List<Device> devices = new ArrayList<>();
  private final List<String> refusals = new ArrayList<>();

  /**
   * Opens every admitted port.
   *
   * @param oneHost whether all ranks are known to share this host, so that the transports behind
   *     one that reaches them all need not be loaded
   */
  void open(Settings settings, PortOptions options, boolean oneHost) {
    for (String transport : settings.transports()) {
      RailSurvey survey = RailSurvey.of(transport, settings);
      survey.usablePorts().stream()
          .collect(
              Collectors.groupingBy(PortReport::device, LinkedHashMap::new, Collectors.toList()))
          .values()
          .forEach(ports -> devices.add(RailSurvey.transport(transport).open(ports, options)));
      if (!survey.describeRefusals().isEmpty()) {
        refusals.add(survey.describeRefusals());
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

  @Override
  public void close() {
    devices.reversed().forEach(Device::close);
  }
}
